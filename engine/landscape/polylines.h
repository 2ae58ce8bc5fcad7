#pragma once

#include "engine/basics/marks.h"

namespace crease {

using Segment = std::array<Vec, 2>;

/// Joins segments whose ends meet, to a millionth of `extent` along each axis. A segment that is given twice counts
/// once, and a point in line with its neighbours is left out.
Curves joinSegments(const std::vector<Segment>& segments, const Vec& extent);

}  // namespace crease
