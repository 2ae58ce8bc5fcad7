#pragma once

#include "engine/basics/marks.h"

namespace crease {

struct Landscape;

/// All of a landscape but its surface: the colours, the level curves, the kinks by their kinds, and the tips of cones.
std::vector<Mark> mapMarks(const Landscape& landscape);

}  // namespace crease
