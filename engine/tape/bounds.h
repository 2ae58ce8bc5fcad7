#pragma once

#include <vector>

#include "engine/tape/interval.h"
#include "engine/tape/tape.h"

namespace crease {

/// Bounds on every slot and its gradient over a box. They are those of `evaluate`, several times sooner.
void boundSlots(const Tape& tape, const Box& box, const Branches& branches, std::vector<Dual<Interval>>& slots);

}  // namespace crease
