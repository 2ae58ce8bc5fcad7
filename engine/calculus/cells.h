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

/// Gets a cell and the gradient on it, which means nothing if a cone makes the result curved there.
using CellVisitor = std::function<void(const Corners&, const Ray& gradient, bool curved)>;

/// Cuts the sphere of directions along the tied seams into the open cells on which no switch changes. For n kinks side
/// by side that makes about 2n cells with two variables and n² with three, each for a power of log n operations.
///
/// Returns false if the budget ran out first, or the cells are too many to draw.
bool visitCells(Linearization& linearization, int dimension, Budget& budget, const CellVisitor& visit);

/// Whether the cell is far wider than its rounding. A sliver that is not may lie between two copies of one kink.
bool isOpen(const Corners& corners);

/// The cell's rays that lie in the first `dimension` axes, at unit length.
std::vector<Vec> raysOf(const Corners& corners, int dimension);

}  // namespace crease
