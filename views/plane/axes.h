#pragma once

#include <QPainter>

#include "views/stage.h"
#include "views/ticks.h"

namespace crease {

/// The axes of a flat plot.
class Axes {
 public:
  /// With `wholeX`, the horizontal axis counts steps.
  Axes(const Stage& stage, const std::string& xName, const std::string& yName, bool wholeX = false);

  void paintGrid(QPainter& painter) const;
  /// The frame, the numbers, the names and the title, all within `area`.
  void paintFrame(QPainter& painter, const QRectF& area, std::string_view title) const;

 private:
  /// Where that value lies on the bottom or the left edge.
  [[nodiscard]] QPointF onEdge(int axis, double value) const;

  const Stage& stage_;
  std::array<Ticks, 2> ticks_;
};

/// A horizontal or vertical line, on whole device pixels so that it is crisp.
void paintRule(QPainter& painter, QPointF from, QPointF to, const QColor& colour, const Style& style);

/// A line from the bottom of the plot to the top, if that value of the first coordinate is in it.
void paintUpright(QPainter& painter, const Stage& stage, double across, const QColor& colour);

/// The key to the colours of heights, to the right of the plot, if there is room.
void paintColourBar(QPainter& painter, const Stage& stage, const QRectF& area);

}  // namespace crease
