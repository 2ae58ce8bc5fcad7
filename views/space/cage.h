#pragma once

#include "views/mark_painter.h"
#include "views/ticks.h"

namespace crease {

/// The graph's axes: a floor and two far walls with a grid, and upright numbers along three outer edges.
class Cage {
 public:
  Cage(const Stage& stage, const std::array<std::string, 3>& names);

  void paintWalls(QPainter& painter) const;
  void paintNumbers(QPainter& painter) const;

 private:
  /// An edge of the cube along `axis`, and the direction on the screen in which its numbers stand off.
  struct Edge {
    int axis = 0;
    Vec middle;
    QPointF outward;
  };

  [[nodiscard]] Edge edgeAlong(int axis) const;
  [[nodiscard]] QPointF pixel(const Vec& inCube) const;
  /// `inCube`, moved along `axis` to where that has the value.
  [[nodiscard]] Vec movedTo(Vec inCube, int axis, double value) const;
  void paintEdge(QPainter& painter, LabelPlacer& placer, const Edge& edge) const;

  const Stage& stage_;
  Vec far_;  ///< The corner of the cube that is farthest from the eye.
  std::array<Ticks, 3> ticks_;
};

}  // namespace crease
