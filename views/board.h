#pragma once

#include "views/layout.h"
#include "views/plane/panels.h"
#include "views/space/graph_panel.h"

namespace crease {

/// Lays out and paints a picture. The window and the export both draw through it, so they agree.
class Board {
 public:
  /// Fills `area` of the painter's device.
  void paint(QPainter& painter, const QRectF& area, const Picture& picture, const Viewing& viewing);

  /// The panel of that space, if it was shown by the last `paint`.
  [[nodiscard]] const Panel* panel(Space space) const;
  [[nodiscard]] const Panel* panelAt(QPointF pixel) const;

  /// Why something could not be drawn. Empty if all was.
  [[nodiscard]] const std::string& failure() const { return graph_.failure(); }

 private:
  void paintHeader(QPainter& painter, const Picture& picture, const Style& style);

  GraphPanel graph_;
  MapPanel map_;
  GradientPanel gradients_;
  ChartPanel chart_;
  Layout layout_;

  std::tuple<QRectF, QRectF, Style, std::vector<std::string>> headerKey_;
  QImage header_;
};

}  // namespace crease
