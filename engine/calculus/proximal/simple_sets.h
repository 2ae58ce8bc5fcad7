#pragma once

#include <optional>

#include "engine/basics/budget.h"
#include "engine/problem/problem.h"

namespace crease::proximal {

/// The nearest point of X by Newton's method on the pieces of the constraints that get in the way, or nothing.
///
/// It answers only with a proof. A feasible point that is stationary for the Lagrangian |u − point|²/2 + Σ μ g(u) is
/// nearest if the Lagrangian is convex, and the formulas show that when each g in it is convex or quadratic.
std::optional<Vec> nearestOnSimpleSet(const Problem& problem, const Vec& point, Budget& budget);

}  // namespace crease::proximal
