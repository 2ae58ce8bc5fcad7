#pragma once

#include <optional>
#include <vector>

#include "engine/problem/germ.h"

namespace crease {

/// The velocity of steepest descent: the d that minimizes f'(z; d) + |d|²/2, and of several the lexicographically
/// largest.
///
/// It keeps to the stratum that it points along, and its negative is in the hull of the gradients around that stratum,
/// so it starts a solution. For a regular function it is minus the minimum-norm subgradient. For others it need not be:
/// min(x, 2x) leaves 0 at speed 2.
Vec steepestDescent(Germ& germ);

/// A velocity that starts a solution.
struct Way {
  Vec velocity;
  bool lingers = false;  ///< It stays on a point or a ridge that it could also leave.
  bool formal = false;   ///< Only the formal chain-rule field allows it.
};

/// The ways on from a point, the steepest first. Of the continuum that leaves a cone's tip, a few.
std::vector<Way> waysFrom(Germ& germ);

/// Minus the shortest vector of the formal chain-rule field, if that starts a solution which is none of `ways`.
std::optional<Way> formalWay(Germ& germ, const std::vector<Way>& ways);

}  // namespace crease
