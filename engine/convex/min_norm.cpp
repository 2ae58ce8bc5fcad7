#include "engine/convex/min_norm.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <numeric>
#include "engine/convex/farthest.h"

namespace crease {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// The point of the corners' affine hull that is nearest to the origin. Its weights add up to 1 but may be negative.
MinNorm affineNearest(const std::vector<Vec>& corners) {
  const auto edge = [&](int to) -> Vec { return corners[to] - corners[0]; };
  MinNorm result{corners[0], corners, {0}};
  if (corners.size() == 2) {
    result.weights.push_back(-corners[0].dot(edge(1)) / edge(1).squaredNorm());
    result.point += result.weights[1] * edge(1);
  } else if (corners.size() > 2) {
    // Cramer's rule. A triangle gets its normal as the third edge.
    const Vec normal = edge(1).cross(edge(2));
    const Vec third = corners.size() == 3 ? normal : edge(3);
    const double volume = normal.dot(third);
    result.weights.push_back(-corners[0].dot(edge(2).cross(third)) / volume);
    result.weights.push_back(-corners[0].dot(third.cross(edge(1))) / volume);
    const double height = corners[0].dot(normal) / volume;
    if (corners.size() == 4) result.weights.push_back(-height);
    result.point = corners.size() == 4 ? Vec::Zero() : Vec(height * normal);
  }
  result.weights[0] = 1 - std::accumulate(result.weights.begin(), result.weights.end(), 0.0);
  return result;
}

/// Adds a point, then drops corners until the nearest point of their affine hull lies among them.
MinNorm including(MinNorm current, const Vec& point) {
  current.corners.push_back(point);
  current.weights.push_back(0);
  while (true) {
    MinNorm target = affineNearest(current.corners);
    double reach = 2;
    size_t blocking = 0;
    for (size_t at = 0; at < target.weights.size(); ++at) {
      if (!std::isfinite(target.weights[at])) return {};
      if (target.weights[at] > 0) continue;
      const double fraction =
          current.weights[at] == 0 ? 0 : current.weights[at] / (current.weights[at] - target.weights[at]);
      if (fraction < reach) std::tie(reach, blocking) = std::pair(fraction, at);
    }
    if (reach > 1) return target;
    for (size_t at = 0; at < target.weights.size(); ++at)
      current.weights[at] = std::lerp(current.weights[at], target.weights[at], reach);
    current.corners.erase(current.corners.begin() + static_cast<std::ptrdiff_t>(blocking));
    current.weights.erase(current.weights.begin() + static_cast<std::ptrdiff_t>(blocking));
  }
}

}  // namespace

MinNorm minNorm(const Support& support) {
  // Work at about unit size, so that volumes neither overflow nor vanish. A power of two changes no digits.
  const Vec first = support(Vec::UnitX());
  if (first.isZero(0)) return {first, {first}, {1}};
  const double unit = std::ldexp(1.0, std::ilogb(largest(first)));
  MinNorm best{first / unit, {first / unit}, {1}};
  const auto noise = [&] {
    Vec size = Vec::Zero();
    for (const Vec& corner : best.corners) size = size.cwiseMax(corner.cwiseAbs());
    return Vec(4 * epsilon * size);
  };
  for (int iteration = 0; iteration < 500 && largest(best.point) > largest(noise()); ++iteration) {
    const Vec next = support(-best.point) / unit;
    if (!(best.point.dot(best.corners[0] - next) > 0) || std::ranges::count(best.corners, next) > 0) break;
    MinNorm better = including(best, next);
    if (std::ranges::count(better.corners, next) == 0 || better.point.norm() > best.point.norm() + largest(noise()))
      break;
    best = std::move(better);
  }
  best.point = (best.point.array().abs() <= noise().array()).select(0, best.point * unit);
  for (Vec& corner : best.corners) corner *= unit;
  return best;
}

MinNorm minNorm(std::span<const Vec> points) {
  return minNorm([points](const Vec& direction) { return farthestOf(points, direction); });
}

double distanceToHull(const Vec& point, std::vector<Vec> vertices) {
  for (Vec& vertex : vertices) vertex -= point;
  return minNorm(vertices).point.norm();
}

}  // namespace crease
