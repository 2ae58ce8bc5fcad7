#pragma once

#include "engine/problem/objective.h"

namespace crease {

class Tape;

/// Fills a field from the objective's tape, in SIMD lanes on every core. Lanes on a kink go to the exact oracle.
void sampleInLanes(const Objective& objective, const Tape& tape, Field& field);

}  // namespace crease
