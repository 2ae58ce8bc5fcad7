#pragma once

#include <vector>

#include "engine/convex/min_norm.h"

namespace crease {

/// Points of a convex set whose hull is within `tolerance` of it, or fewer if `proceed` turns false.
std::vector<Vec> traceOutline(const Support& support, int dimension, double tolerance,
                              const std::function<bool()>& proceed);

}  // namespace crease
