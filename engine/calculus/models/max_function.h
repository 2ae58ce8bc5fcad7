#pragma once

#include "engine/basics/budget.h"
#include "engine/problem/problem.h"

namespace crease {

/// The max function Φ of a min-max problem at a point, and where it is attained.
struct InnerMaximum {
  double value = undefined;  ///< Infinite if it grows without bound, and NaN if no feasible point was found.
  Vec point;
};

/// Maximizes along the axis `problem.maxOver` through `point`, over all that is feasible. It samples the box's side
/// evenly and the rest of the line geometrically, finds where constraints change sign, and refines the best sample.
/// That is exact for a concave function on an interval that it finds. Otherwise it can miss a narrow peak.
InnerMaximum innerMaximum(const Problem& problem, const Vec& point, const Box& box, Budget& budget);

}  // namespace crease
