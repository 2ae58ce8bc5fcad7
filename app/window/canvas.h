#pragma once

#include <QTimer>
#include <QWidget>
#include <deque>

#include "app/window/document.h"
#include "app/window/easel.h"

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
  /// For a change that the graph's surface has no part in.
  void redraw() { due_.start(0); }

  void setRevealed(bool revealed) { revealed_ = revealed; }
  /// With the pen, dragging draws over the picture. Taking it up or putting it down wipes that.
  void setPen(bool on);

  void wipe();

  /// What is on show. Null before there is anything.
  [[nodiscard]] const Results* results() const { return results_.get(); }
  [[nodiscard]] const Board& board() const { return easel_.board(); }
  /// Whether the picture is that of the results and the scene's view, and the mouse has been answered.
  /// While the timeline is `playing`, any position will do.
  [[nodiscard]] bool isUpToDate(bool playing = false) const;

 private:
  /// What a drag does with the mouse's position.
  using Drag = std::function<void(QPointF)>;

  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

  [[nodiscard]] Easel::Subject subject() const;
  void startPainting();
  void hang(QImage image);

  [[nodiscard]] const Panel* panelAt(QPointF pixel) const;
  /// Whether the panel shows the domain, so that a click in it can place the probe.
  [[nodiscard]] static bool showsDomain(const Panel& panel);
  /// Whether the panel is seen through the camera.
  [[nodiscard]] static bool turns(const Panel& panel);
  [[nodiscard]] const Mark* handleAt(const Panel& panel, QPointF pixel) const;
  [[nodiscard]] Drag dragFrom(const Panel& panel, QPointF pixel, bool alone);
  [[nodiscard]] Drag strokeFrom(QPointF pixel);
  void paintInk(QPainter& painter) const;
  [[nodiscard]] Drag orbitFrom(QPointF pixel);
  [[nodiscard]] Drag panFrom(const Panel& panel, QPointF pixel);
  /// Moves the starts of those runs, or with none the probe, to a point that is seen in the panel.
  void moveTo(const Panel& panel, const std::optional<Vec>& seen, const std::vector<size_t>& runs);
  void click(const Panel& panel);
  void setBox(const Box& box, const std::string& gesture);

  Document& document_;
  Easel easel_{[this](QImage image) { hang(std::move(image)); }};
  QImage image_;
  /// The mouse needs the board, so it waits while that is being painted.
  std::deque<std::unique_ptr<QEvent>> waiting_;
  bool revealed_ = false;
  bool pen_ = false;
  std::vector<QPolygonF> ink_;  ///< In shares of the canvas's size.
  std::shared_ptr<const Results> results_;
  bool stale_ = false;  ///< The formula has an error, so an edit of the domain would not show.
  QSizeF pixels_;
  QTimer due_;
  QTimer rest_;
  QTimer wheelPause_;

  QPointF pressed_;
  Drag drag_;
  bool dragged_ = false;
};

}  // namespace crease
