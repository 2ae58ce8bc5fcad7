#pragma once

#include "engine/basics/budget.h"
#include "engine/landscape/facets.h"

namespace crease {

struct Subdivision {
  std::vector<std::vector<Facet>> patches;  ///< The facets of each box.
  /// The middles of pixel-sized boxes in which a seam may cross itself, with its function.
  std::vector<std::pair<Vec, int>> knots;
  bool complete = true;  ///< False if the budget ran out before everything was true to half a pixel.
  double error = 0;      ///< If so, the worst that was seen, in pixels.
};

/// The operations that even a box with no seam takes.
double leastBoxWork(const Objective& objective);

/// Halves the frame's box until flat facets are within half a pixel of the graph and its seams. Intervals decide which
/// seams a box can hold, and point to spikes, small loops and poles that samples would miss.
Subdivision subdivide(const Objective& objective, const Frame& frame, Budget& budget);

}  // namespace crease
