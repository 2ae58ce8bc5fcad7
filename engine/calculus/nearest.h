#pragma once

#include <string_view>

#include "engine/basics/budget.h"
#include "engine/problem/feasible.h"

namespace crease {

/// The point of X nearest to `point`, whether or not X is convex; of several, the lexicographically first.
/// A feasible point comes back at once, and convex sets and quadrics take a few Newton steps. Other sets are searched
/// as for a proximal point. Throws InputError if X is empty.
Vec nearestFeasible(const Problem& problem, const Vec& point, Budget& budget);

/// The point as a site of X. One that misses X only as far as ten typed digits do is moved on to it.
/// Otherwise it throws an InputError that names the broken constraint and the nearest feasible point, or says that X is
/// empty. `what` is the point's name in it, such as "start".
Site requireFeasible(const Problem& problem, const Vec& point, std::string_view what);

}  // namespace crease
