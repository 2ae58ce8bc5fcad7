#pragma once

#include <span>
#include <vector>

#include "engine/basics/geometry.h"

namespace crease {

/// Orthonormal directions that span the points' differences, leaving out any extent below `tolerance`.
std::vector<Vec> affineBasis(std::span<const Vec> points, double tolerance);

/// The vertices of the convex hull. Those of a flat one are in order around it.
std::vector<Vec> convexHull(std::span<const Vec> points, double tolerance);

}  // namespace crease
