#pragma once

#include "engine/calculus/proximal/minimizers.h"

namespace crease::proximal {

/// Runs Newton's method from `start` on each piece, kink, junction, cone tip and edge of the domain that meets the box
/// `around`, and offers the points that it reaches.
void polish(Penalized& problem, const Vec& start, const Box& around, Minimizers& minimizers);

}  // namespace crease::proximal
