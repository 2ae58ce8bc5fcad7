#pragma once

#include <algorithm>

#include "engine/basics/marks.h"
#include "engine/problem/objective.h"

namespace crease {

/// The part of a graph that is shown, and how large it appears.
struct Frame {
  Box box;
  Range heights;
  double slope = 1;  ///< The length of a typical gradient.
  Vec pixel;         ///< The size of a pixel along x, along y, and in the values of f.

  [[nodiscard]] Vec inPixels(const Vec& difference) const { return difference.cwiseQuotient(pixel); }
  /// The length on the map, in pixels.
  [[nodiscard]] double across(const Vec& difference) const { return inPixels(difference).head<2>().norm(); }
  [[nodiscard]] bool outOfSight(double lo, double hi) const { return lo > heights.hi || hi < heights.lo; }
  /// The height, or one far enough out of sight to make no difference and near enough for single precision.
  [[nodiscard]] double withinReach(double height) const {
    const double span = 1e4 * (heights.hi - heights.lo);
    return std::clamp(height, heights.lo - span, heights.hi + span);
  }
};

/// Shows every value of f in the box, unless a pole or a steep wall would flatten all the rest. `across` and `up` are
/// the pixels that the box and the heights take.
Frame frameOf(const Objective& objective, const Box& box, double across, double up);
/// The same from the values on a plane grid alone.
Frame frameOf(const Field& field, double across, double up);

}  // namespace crease
