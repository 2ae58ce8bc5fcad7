#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/basics/budget.h"
#include "engine/landscape/frame.h"

namespace crease {

struct Landscape;

struct GroundQuery {
  std::shared_ptr<const Objective> objective;
  Box box;        ///< Flat along the axes that are not variables.
  double across;  ///< The pixels that the box takes.
  double up;      ///< The pixels that the range of heights takes.
  Budget& budget;
  bool quick = false;  ///< If it is not complete, a better one follows.
};

/// The function itself over a box, on which all else is drawn.
struct Ground {
  Frame frame;
  std::vector<Mark> marks;
  bool complete = true;  ///< More budget would not improve it.
  /// The nearest junction or else kink within a reach along each axis, or else the point with no more digits than a
  /// pixel deserves. An axis with no reach keeps its coordinate. It owns all that it uses, and takes microseconds.
  std::function<Vec(const Vec& point, const Vec& reach)> snap;
  std::shared_ptr<const Landscape> landscape;  ///< With two variables.
};

/// The graph with exact corners, and the graph of x ↦ ∂f(x).
Ground lineGround(const GroundQuery& query);
/// The surface, its level curves and its kinks.
Ground planeGround(const GroundQuery& query);
/// Nested level surfaces, and the kinks.
Ground spaceGround(const GroundQuery& query);

/// The map of a function of three variables, where the query's box is flat along one axis. `heights` are the whole's.
Ground sliceGround(const GroundQuery& query, const Range& heights);

}  // namespace crease
