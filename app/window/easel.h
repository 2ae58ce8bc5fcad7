#pragma once

#include <QOffscreenSurface>
#include <QThread>
#include <future>

#include "views/page/page_board.h"

namespace crease {

/// Paints a board on a thread of its own, so that no picture, however heavy, holds up the keys and the menus.
class Easel final : public QObject {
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
  explicit Easel(std::function<void(QImage)> painted);
  ~Easel() override;

  /// Does nothing if it is busy, or has just painted this.
  void start(const Subject& subject);
  [[nodiscard]] bool isBusy() const { return busy_; }
  /// What the last picture that was delivered shows.
  [[nodiscard]] const Subject& finished() const { return finished_; }
  /// As it was last painted. It waits if need be, and the board then holds still until the next `start`.
  [[nodiscard]] const Board& board() const;

 private:
  QImage paint();

  std::function<void(QImage)> painted_;
  bool busy_ = false;
  Subject subject_;
  Subject finished_;
  std::unique_ptr<QOffscreenSurface> surface_;
  std::unique_ptr<PageBoard> board_ = std::make_unique<PageBoard>();
  std::shared_future<void> work_;
  QThread thread_;
  QObject painter_;  ///< Lives in `thread_`.
};

}  // namespace crease
