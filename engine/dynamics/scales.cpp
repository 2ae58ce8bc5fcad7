#include "engine/dynamics/scales.h"

#include <algorithm>

#include "engine/basics/random.h"
#include "engine/basics/text.h"

namespace crease {

Scales scalesOf(const RunRequest& request) {
  const Objective& objective = request.objective();
  const Box box = Box::around(std::array{request.box.lo, request.box.hi, request.start});
  Random random{0};
  std::vector<double> slopes;
  for (int sample = 0; sample < 31; ++sample) {
    Vec point = Vec::Zero();
    for (int axis = 0; axis < objective.dimension(); ++axis)
      point[axis] = box.lo[axis] + random.uniform() * box.size()[axis];
    try {
      const double slope = objective.subgradient(point).gradient.stableNorm();
      if (slope > 0) slopes.push_back(slope);
    } catch (const DomainError&) {
      continue;
    }
  }
  std::ranges::sort(slopes);
  const double length = box.size().head(objective.dimension()).maxCoeff() / 2;
  return {length > 0 ? length : 1, slopes.empty() ? 1 : slopes[slopes.size() / 2]};
}

std::string defaultText(double number) {
  return exactText(parseNumber(roundedText(std::clamp(number, 1e-300, 1e300), 1), "default"));
}

}  // namespace crease
