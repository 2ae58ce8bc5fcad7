#pragma once

#include <array>
#include <vector>

#include "engine/basics/geometry.h"

namespace crease {

/// Values on a grid that includes the box's faces, with x varying fastest. NaN is a hole.
struct Field {
  Box box;
  std::array<int, maxDimension> counts{1, 1, 1};
  bool withGradient = false;
  std::vector<double> values;
  std::array<std::vector<double>, maxDimension> gradient;

  [[nodiscard]] int size() const { return counts[0] * counts[1] * counts[2]; }

  /// Weighing both ends makes the grid of a symmetric box symmetric, with an exact zero in the middle.
  [[nodiscard]] double coordinate(int axis, int index) const {
    const int last = counts[axis] - 1;
    return last == 0 ? box.centre()[axis] : (box.lo[axis] * (last - index) + box.hi[axis] * index) / last;
  }

  [[nodiscard]] Vec point(int index) const {
    return {coordinate(0, index % counts[0]), coordinate(1, index / counts[0] % counts[1]),
            coordinate(2, index / counts[0] / counts[1])};
  }
};

}  // namespace crease
