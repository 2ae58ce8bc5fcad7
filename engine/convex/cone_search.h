#pragma once

#include <functional>
#include <span>

#include "engine/basics/geometry.h"

namespace crease {

/// A unit vector of the cone that `rays` span at which `score` has a local maximum, by pattern search from `start`.
Vec climbInCone(std::span<const Vec> rays, const Vec& start, const std::function<double(const Vec&)>& score);

}  // namespace crease
