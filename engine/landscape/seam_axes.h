#pragma once

#include <optional>

#include "engine/basics/budget.h"
#include "engine/landscape/frame.h"

namespace crease {

/// The curves in space on which a switch's test vanishes together with its gradient. For Whitney's umbrella,
/// x² − zy² = 0, they are the two halves of the z-axis.
struct SeamAxes {
  Curves crossings;  ///< The seam passes through itself.
  Curves handles;    ///< The test keeps its sign all around, so the seam is only this curve.
};

/// A search from a grid of starts, which may miss a short curve.
SeamAxes seamAxes(const Objective& objective, const Frame& frame, Budget& budget);

/// The point of such a curve of one seam's function that Newton's method finds, along the axes in `movable`.
std::optional<Vec> axisNear(const Objective& objective, int function, const Frame& frame, const Vec& point,
                            const Vec& movable);

}  // namespace crease
