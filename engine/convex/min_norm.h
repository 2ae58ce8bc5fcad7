#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/basics/geometry.h"

namespace crease {

/// The shortest vector of a convex set, as a convex combination of at most four of its points.
struct MinNorm {
  Vec point;
  std::vector<Vec> corners;
  std::vector<double> weights;
};

/// A point of a convex set that is farthest in the given direction.
using Support = std::function<Vec(const Vec& direction)>;

/// Wolfe's method. It is exact for a polytope, and within about 1e-8 of the set's size for a curved set.
MinNorm minNorm(const Support& support);
MinNorm minNorm(std::span<const Vec> points);

double distanceToHull(const Vec& point, std::vector<Vec> vertices);

}  // namespace crease
