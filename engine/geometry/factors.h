#pragma once

#include <vector>

#include "engine/problem/problem.h"

// A boundary such as xyz = 0 crosses itself. Along a crossing the product has no gradient, but its factors have.
namespace crease {

/// The same problem, with a seam for each factor of a constraint, so that each crossing is a stratum.
Problem withFactorSeams(Problem problem);

/// An equality for each factor of each constraint. One that is no product is its own factor.
std::vector<Constraint> sheetsOf(const Problem& problem);

}  // namespace crease
