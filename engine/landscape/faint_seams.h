#pragma once

#include <vector>

#include "engine/landscape/frame.h"

namespace crease {

/// For each seam, whether its crease is too shallow to show, as those of a mean over a thousand rows are: across an
/// eighth of the box it bends the graph by less than half a pixel. It is an estimate, and is made only for a formula
/// with hundreds of seams. For any other it is empty.
std::vector<bool> faintSeams(const Objective& objective, const Frame& frame);

}  // namespace crease
