#include "engine/study/results.h"

#include "engine/basics/text.h"
#include "engine/dynamics/method.h"
#include "engine/layers/drawing.h"
#include "engine/layers/ground.h"

namespace crease {

Vec snap(const Results& results, const Vec& point, const Vec& reach) {
  return results.ground ? results.ground->snap(lowered(point, results.picture.dimension), reach) : point;
}

int stepShown(const Scene& scene, double length) {
  return static_cast<int>(std::max(std::min(scene.position.value_or(length), length - 1), 0.0));
}

RunRequest requestOf(const Run& run, std::shared_ptr<const Problem> problem, const Box& box) {
  const Vec start = lowered(toVec(run.from), problem->dimension);
  return {std::move(problem), start, run.steps, run.time, run.settings, static_cast<std::uint64_t>(run.seed), box};
}

Run suggestRun(const Results& results, const std::string& method, const Vec& start) {
  Run run{.method = method, .from = coordinatesOf(start, results.picture.dimension)};
  if (!results.ground) return run;
  // A typical step goes a twenty-fifth of the way across the box, and the flow lasts as long as the steps add up to.
  const Frame& frame = results.ground->frame;
  const std::string step =
      roundedText(frame.box.size().head(results.picture.dimension).minCoeff() / 25 / frame.slope, 1);
  if (findMethod(method).continuous) {
    run.time = parseNumber(roundedText(run.steps * parseNumber(step, "step"), 1), "time");
  } else {
    run.settings["step"] = step;
  }
  return run;
}

}  // namespace crease
