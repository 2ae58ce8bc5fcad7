#pragma once

#include "engine/calculus/proximal/minimizers.h"

// Where f is convex, a point at which φ is stationary is its one minimizer. That settles what intervals cannot, such as
// a minimizer on a cone's axis.
namespace crease::proximal {

/// Whether the function is convex by its spelling, and the best point so far is stationary. `function` is f without X.
bool provedByConvexity(const Objective& function, Penalized& problem, const Minimizers& minimizers);

/// For a convex function with a cone: tries Newton's method from the point itself, and says whether that was enough.
bool solvedAtCone(const Objective& function, Penalized& problem, Minimizers& minimizers);

}  // namespace crease::proximal
