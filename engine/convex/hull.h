#pragma once

#include <span>
#include <vector>

#include "engine/basics/geometry.h"

namespace crease {

/// Orthonormal directions that span the points' differences, leaving out any extent below `tolerance`.
std::vector<Vec> affineBasis(std::span<const Vec> points, double tolerance);

/// The vertices of the convex hull. Those of a flat one are in order around it.
/// With `roughly`, it leaves out points that stand out by less than 0.02% of its size, which is far quicker for the
/// dense samples of a curved set.
std::vector<Vec> convexHull(std::span<const Vec> points, double tolerance, bool roughly = false);

}  // namespace crease
