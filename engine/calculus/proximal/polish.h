#pragma once

#include <functional>

#include "engine/calculus/proximal/minimizers.h"

namespace crease::proximal {

/// Runs Newton's method from `start` on each piece, kink, junction, cone tip and edge of the domain that meets the box
/// `around`, and offers the points that it reaches. If it is told what is `enough`, it starts with the junction of them
/// all and may end early.
void polish(Penalized& problem, const Vec& start, const Box& around, Minimizers& minimizers,
            const std::function<bool()>& enough = {});

}  // namespace crease::proximal
