#pragma once

#include <memory>

#include "views/layout.h"
#include "views/panel.h"

namespace crease {

class Tableau;

/// Lays out and paints a picture. The window and the export both draw through it, so they agree.
class Board {
 public:
  Board();
  ~Board();

  /// Fills `area` of the painter's device. A picture with another beside it gets the left half.
  void paint(QPainter& painter, const QRectF& area, const Picture& picture, const Viewing& viewing);

  // All of these are about the last `paint`. A panel lives as long as the board.

  /// With one variable there is no map and no gradient space: `onGraph` and `onSlopes` hold their marks.
  [[nodiscard]] const Panel* panel(Space space) const;
  [[nodiscard]] const Panel* plot(const std::string& name) const;
  [[nodiscard]] const Panel* panelAt(QPointF pixel) const;
  /// Whether the panel shows the picture beside the main one.
  [[nodiscard]] bool isBeside(const Panel& panel) const;
  [[nodiscard]] const Layout& layout() const;

  /// Why something could not be drawn. Empty if all was.
  [[nodiscard]] const std::string& failure() const;

 private:
  std::unique_ptr<Tableau> main_;
  std::unique_ptr<Tableau> beside_;
  bool paired_ = false;
};

}  // namespace crease
