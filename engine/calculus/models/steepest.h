#pragma once

#include "engine/basics/budget.h"
#include "engine/problem/objective.h"

namespace crease {

/// The unit direction d with the least directional derivative f′(x; d). Where f is regular it points against the
/// shortest subgradient. At a concave kink it does not, and f may fall although that subgradient is zero.
struct Steepest {
  Vec direction = Vec::Zero();  ///< Zero if f falls in no direction, to first order.
  double rate = 0;              ///< −f′(x; d)
  Subdifferential set;
};

Steepest steepestDescent(const Objective& objective, const Site& site, Budget& budget);

/// Where a ray stops falling.
struct RayMinimum {
  double distance = 0;  ///< Infinite if it falls for as far as it was followed.
  Site site;            ///< On the kinks that stop the fall, if any do.
};

/// The first local minimizer that is met by strides that grow from a thousandth of `length`, to the last digit.
/// The function must fall along the unit `direction` at `from`.
RayMinimum minimizeAlong(const Objective& objective, const Vec& from, const Vec& direction, double length,
                         Budget& budget);

}  // namespace crease
