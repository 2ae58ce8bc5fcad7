#pragma once

#include "engine/problem/germ.h"

namespace crease {

struct Descent {
  Vec velocity;
  bool unique = true;  ///< No other velocity starts a solution of z' ∈ −∂f(z).
};

/// The velocity of steepest descent: the d that minimizes f'(z; d) + |d|²/2, and of several the lexicographically
/// largest.
///
/// It keeps to the stratum that it points along, and its negative is in the hull of the gradients around that stratum,
/// so it starts a solution. For a regular function it is minus the minimum-norm subgradient. For others it need not be:
/// min(x, 2x) leaves 0 at speed 2.
Descent steepestDescent(Germ& germ);

}  // namespace crease
