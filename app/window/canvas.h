#pragma once

#include <QTimer>
#include <QWidget>

#include "app/window/document.h"
#include "views/board.h"

namespace crease {

/// Shows the last good results, and turns the mouse into edits of the scene.
class Canvas final : public QWidget {
 public:
  explicit Canvas(Document& document);

  /// Called when the number of device pixels has changed.
  std::function<void()> resized = [] {};

  /// Results with an error leave the picture as it is. Null clears it.
  void present(std::shared_ptr<const Results> results);
  /// Repaints quickly now, and smoothly once nothing has changed for a moment.
  void refresh();

  /// What is on show. Null before there is anything.
  [[nodiscard]] const Results* results() const { return results_.get(); }
  [[nodiscard]] const Board& board() const { return board_; }

 private:
  /// What a drag does with the mouse's position.
  using Drag = std::function<void(QPointF)>;

  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

  /// The map or the graph, if one is at that pixel.
  [[nodiscard]] const Panel* domainAt(QPointF pixel) const;
  [[nodiscard]] const Mark* handleAt(const Panel& panel, QPointF pixel) const;
  [[nodiscard]] Drag dragFrom(const Panel& panel, QPointF pixel, bool alone);
  [[nodiscard]] Drag orbitFrom(QPointF pixel);
  [[nodiscard]] Drag panFrom(const Panel& panel, QPointF pixel);
  /// Moves the starts of those runs, or with none the probe, to what is seen at the pixel.
  void moveTo(const Panel& panel, QPointF pixel, const std::vector<size_t>& runs);
  void setBox(const Box& box, const std::string& gesture);

  Document& document_;
  Board board_;
  std::shared_ptr<const Results> results_;
  bool stale_ = false;  ///< The formula has an error, so an edit of the domain would not show.
  QSizeF pixels_;
  QTimer rest_;
  QTimer wheelPause_;

  QPointF pressed_;
  Drag drag_;
  bool dragged_ = false;
};

}  // namespace crease
