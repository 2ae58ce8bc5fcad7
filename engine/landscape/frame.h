#pragma once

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
};

/// Shows every value of f in the box, unless a pole or a steep wall would flatten all the rest. `across` and `up` are
/// the pixels that the box and the heights take.
Frame frameOf(const Objective& objective, const Box& box, double across, double up);

}  // namespace crease
