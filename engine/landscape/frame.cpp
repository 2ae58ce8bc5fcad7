#include "engine/landscape/frame.h"

#include <algorithm>
#include <functional>

#include "engine/landscape/meshes.h"
#include "engine/landscape/sketch.h"

namespace crease {
namespace {

double quantile(const std::vector<double>& sorted, double share) {
  return sorted[std::lround(share * static_cast<double>(sorted.size() - 1))];
}

/// The most extreme value that a descent through ever smaller boxes finds, upwards for `sign` 1 and downwards for -1.
/// It finds the bottom of a kink and the top of a spike, which a grid misses. It is infinite at a pole.
double extreme(const Objective& objective, Box box, double sign) {
  Enclosure enclosure;
  double best = -infinity;
  double bound = 0;
  const int axes = box.size().z() > 0 ? 3 : 2;
  for (int depth = 0; depth < (objective.cost() < 1000 ? 16 : 7) * axes; ++depth) {
    std::array<double, 2> bounds{};
    for (const bool upper : {false, true}) {
      objective.enclose(box.half(depth % axes, upper), {}, enclosure);
      const Interval& range = enclosure.functions.back().value;
      bounds[upper ? 1 : 0] = range.empty() ? -infinity : sign > 0 ? range.hi : -range.lo;
    }
    bound = std::max(bounds[0], bounds[1]);
    box = box.half(depth % axes, bounds[1] > bounds[0]);
    best = std::fmax(best, sign * objective.value(box.centre()));
  }
  return bound == infinity ? bound : best;
}

/// One end of the heights. `sorted` ascends towards that end.
double limitOf(const std::vector<double>& sorted, double found, bool atRim) {
  const double upper = quantile(sorted, 0.75);
  const double spread = upper - quantile(sorted, 0.25);
  const double farthest = std::max(sorted.back(), found);
  const bool wild = spread > 0 && (found == infinity || (atRim && farthest > upper + 12 * spread));
  if (wild) return std::min(upper + 2.5 * spread, std::max(farthest, upper));
  return std::isfinite(farthest) ? farthest : sorted.back();
}

/// `found` are extremes that the field may have missed.
Range heightsOf(const Field& field, const Range& found) {
  std::vector<double> values;
  std::array<double, 2> rim{-infinity, -infinity};
  for (int at = 0; at < field.size(); ++at) {
    const double value = field.values[at];
    if (!(std::abs(value) < 1e300)) continue;
    values.push_back(value);
    if (onRim(field, at)) rim = {std::max(rim[0], -value), std::max(rim[1], value)};
  }
  if (values.empty()) return {-1, 1};
  std::ranges::sort(values);
  const double hi = limitOf(values, found.hi, rim[1] == values.back());
  std::ranges::reverse(values);
  for (double& value : values) value = -value;
  const double lo = -limitOf(values, -found.lo, rim[0] == values.back());
  const double size = std::max(std::abs(lo), std::abs(hi));
  if (hi - lo <= 1e-13 * size || hi - lo < 1e-300) return {lo - std::max(size, 1.0), hi + std::max(size, 1.0)};
  // A little room, for extremes between the samples.
  return {lo - 0.02 * (hi - lo), hi + 0.02 * (hi - lo)};
}

Frame frameFrom(const Field& field, const Range& found, double across, double up,
                const std::function<Vec(int)>& gradientAt) {
  const Box& box = field.box;
  Frame frame{.box = box, .heights = heightsOf(field, found)};
  frame.pixel = Vec(box.size().x() / across, box.size().y() / across, (frame.heights.hi - frame.heights.lo) / up);
  if (box.size().z() > 0) frame.pixel.z() = box.size().z() / across;

  std::vector<double> slopes;
  for (int at = 0; at < field.size(); at += 11) {
    if (frame.outOfSight(field.values[at], field.values[at]) || std::isnan(field.values[at])) continue;
    if (const double slope = gradientAt(at).norm(); std::isnormal(slope)) slopes.push_back(slope);
  }
  std::ranges::sort(slopes);
  frame.slope = slopes.empty() ? (frame.heights.hi - frame.heights.lo) / largest(box.size()) : quantile(slopes, 0.6);
  return frame;
}

}  // namespace

Frame frameOf(const Objective& objective, const Box& box, double across, double up) {
  const bool solid = box.size().z() > 0;
  const int count = objective.cost() < 2000 ? (solid ? 13 : 49) : (solid ? 7 : 17);
  Field field{.box = box, .counts = {count, count, solid ? count : 1}};
  objective.sample(field);
  std::vector<Jet> jets;
  return frameFrom(field, {-extreme(objective, box, -1), extreme(objective, box, 1)}, across, up, [&](int at) {
    objective.evaluate(field.point(at), {}, jets);
    return gradientOf(jets.back());
  });
}

Frame frameOf(const Field& field, double across, double up) {
  return frameFrom(field, {infinity, -infinity}, across, up, [&](int at) { return differencesAt(field, at); });
}

}  // namespace crease
