#pragma once

#include "engine/calculus/proximal/penalized.h"

namespace crease::proximal {

/// Whether the formula's growth shows φ to be above `ceiling` everywhere outside the cube of that radius.
///
/// Intervals out to infinity cannot weigh −y² against the quadratic, since both are unbounded. So each slot is bounded
/// by multiples of powers of t instead, at the points `point` + t `radius` d, for all t ≥ 1 and all d in a patch of the
/// unit cube's surface.
bool outgrows(Penalized& problem, double radius, double ceiling);

}  // namespace crease::proximal
