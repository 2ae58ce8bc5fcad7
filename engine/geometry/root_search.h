#pragma once

#include <vector>

#include "engine/geometry/roots.h"

namespace crease {

struct Roots {
  std::vector<Root> found;  ///< With repeats, and some that are outside the box, or not critical.
  bool complete = true;
  double boxes = 0;  ///< How many were examined. One in which a long sum was folded counts for less.
};

/// The points of a box at which f is stationary along a stratum.
///
/// Boxes are halved until few seams are open in each, and then for each stratum until intervals show that they hold no
/// root or at most one. That never happens near a multiple root, a pole or a curve of roots. So after `levels` halvings
/// of each side Newton's method is asked what is there, and curves and regions are sampled at that resolution.
Roots findRoots(const Arrangement& arrangement, const Box& box, int levels, Budget& budget);

}  // namespace crease
