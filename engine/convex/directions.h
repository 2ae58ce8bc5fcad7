#pragma once

#include <cmath>
#include <numbers>
#include <vector>

#include "engine/basics/geometry.h"

namespace crease {

/// Unit vectors spread evenly over the circle, or for three dimensions over the sphere, on a golden spiral.
inline std::vector<Vec> spreadDirections(int count, int dimension) {
  std::vector<Vec> directions;
  for (int at = 0; at < count; ++at) {
    const double height = dimension < 3 ? 0 : 1 - (2 * at + 1.0) / count;
    const double angle = 2 * std::numbers::pi * (dimension < 3 ? (at + 0.5) / count : std::numbers::phi * at);
    const double radius = std::sqrt(1 - height * height);
    directions.emplace_back(radius * std::cos(angle), radius * std::sin(angle), height);
  }
  return directions;
}

}  // namespace crease
