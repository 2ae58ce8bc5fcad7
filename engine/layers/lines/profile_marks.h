#pragma once

#include "engine/landscape/line_profile.h"

namespace crease {

/// The graph of a profile in points (t, 0, f), with dots at its corners, open circles at limits that f does not take,
/// and dashed asymptotes. `role` is that of the curve.
std::vector<Mark> profileMarks(const LineProfile& profile, unsigned spaces, Role role);

}  // namespace crease
