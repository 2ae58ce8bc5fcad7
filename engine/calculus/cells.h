#pragma once

#include <boost/container/small_vector.hpp>
#include <functional>

#include "engine/basics/budget.h"
#include "engine/calculus/linearization.h"

namespace crease {

/// An extreme ray of a cell, and the wall from it to the next.
struct Corner {
  Ray ray;
  Ray wall;
  int ties = 0;      ///< How many seams contain the ray.
  int wallTies = 0;  ///< How many seams contain the whole wall.
};

/// A convex cone in three dimensions. With fewer variables, its last corners are the unused axes.
using Corners = boost::container::small_vector<Corner, 6>;

/// Cuts the sphere of directions along each tied seam, in tape order, into the open cells on which no switch changes.
/// That makes polynomially many cells for kinks side by side, where trying every sign would make 2^n.
///
/// `visit` gets each cell while the linearization holds its forms, and whether a cone makes the result curved there.
/// Returns false if the budget ran out first.
bool visitCells(Linearization& linearization, int dimension, Budget& budget,
                const std::function<void(const Corners&, bool curved)>& visit);

/// Whether the cell is far wider than its rounding. A sliver that is not may lie between two copies of one kink.
bool isOpen(const Corners& corners);

/// The cell's rays that lie in the first `dimension` axes, at unit length.
std::vector<Vec> raysOf(const Corners& corners, int dimension);

}  // namespace crease
