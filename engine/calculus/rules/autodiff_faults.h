#pragma once

#include "engine/basics/budget.h"
#include "engine/problem/problem.h"

namespace crease {

/// The places where backpropagation returns no subgradient. They lie on the seams, also on those that are no kinks.
struct AutodiffFaults {
  std::vector<Vec> points;
  std::vector<std::array<Vec, 2>> segments;  ///< Seams that coincide give theirs twice.
  std::vector<Box> patches;                  ///< Where a surface of faults lies in the slice itself.
  bool impossible = false;                   ///< The spelling shows that there are none anywhere.
  bool complete = true;                      ///< False if the search was cut short.
};

/// Searches a box that is flat along all but one or two axes, halving each of those so many times around the seams.
/// Every point that it gives, and both ends of each segment, were tested. A stretch shorter than a cell may be missed.
AutodiffFaults autodiffFaults(const Problem& problem, const Box& box, double reluSlope, int halvings, Budget& budget);

}  // namespace crease
