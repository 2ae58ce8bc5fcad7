#pragma once

#include <optional>

#include "engine/landscape/line_profile.h"

namespace crease {

LineSample sampleAlong(const Objective& objective, const LineSpan& line, double t);

/// What happens in a doubtful cell, judged from its two sides. There may be nothing. The `t` of the two limits say how
/// near to the break values can be trusted.
std::optional<LineBreak> breakIn(const Objective& objective, const LineSpan& line, const LineScale& scale,
                                 const LineCell& cell);

}  // namespace crease
