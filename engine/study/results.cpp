#include "engine/study/results.h"

#include "engine/basics/text.h"
#include "engine/dynamics/method.h"
#include "engine/landscape/landscape.h"

namespace crease {

Vec snap(const Results& results, const Vec& point, const Vec& reach) {
  const Vec inPlane(point.x(), point.y(), 0);
  return results.landscape ? snapToKinks(*results.landscape, inPlane, reach) : inPlane;
}

Run suggestRun(const Results& results, const std::string& method, const Vec& start) {
  Run run{.method = method, .from = coordinatesOf(start, 2)};
  if (!results.landscape) return run;
  // A typical step goes a twenty-fifth of the way across the box, and the flow lasts as long as the steps add up to.
  const Frame& frame = results.landscape->frame;
  const std::string step = roundedText(frame.box.size().head<2>().minCoeff() / 25 / frame.slope, 1);
  if (findMethod(method).continuous) {
    run.time = parseNumber(roundedText(run.steps * parseNumber(step, "step"), 1), "time");
  } else {
    run.settings["step"] = step;
  }
  return run;
}

}  // namespace crease
