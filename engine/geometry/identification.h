#pragma once

#include <optional>
#include <span>

#include "engine/basics/budget.h"
#include "engine/geometry/manifold.h"

namespace crease {

/// The first of a run's points from which all lie on M, if it *identifies* M. Creeping up to M until rounding hides the
/// distance does not count, nor does a last point that is alone on it, unless the run has `rested` there.
std::optional<int> identifiedAt(const Manifold& manifold, std::span<const Vec> points, bool rested, Budget& budget);

}  // namespace crease
