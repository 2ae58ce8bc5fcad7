#pragma once

#include "app/window/paint_thread.h"

namespace crease {

/// Paints the canvas's pictures, one at a time and off the GUI thread.
class Easel {
 public:
  /// All that a picture depends on.
  struct Subject {
    std::shared_ptr<const Results> results;
    Viewing viewing;
    QSize size;
    double ratio = 1;
    bool revealed = false;
    bool operator==(const Subject&) const = default;
  };

  /// `painted` is called on the GUI thread.
  explicit Easel(std::function<void(QImage)> painted) : painted_(std::move(painted)) {}

  /// Does nothing if it is busy, or has just painted this.
  void start(const Subject& subject);
  [[nodiscard]] bool isBusy() const { return thread_.isBusy(); }
  /// What the last picture that was delivered shows.
  [[nodiscard]] const Subject& finished() const { return finished_; }
  /// As it was last painted. It waits if need be, and the board then holds still until the next `start`.
  [[nodiscard]] const Board& board() const { return thread_.board(); }

 private:
  [[nodiscard]] QImage paint(PageBoard& board) const;

  std::function<void(QImage)> painted_;
  Subject subject_;
  Subject finished_;
  PaintThread thread_;
};

}  // namespace crease
