#pragma once

#include <QOffscreenSurface>
#include <QThread>
#include <future>
#include <optional>

#include "views/page/page_board.h"

namespace crease {

/// A board on a thread of its own, so that no picture, however heavy, holds up the keys and the menus.
class PaintThread final : public QObject {
 public:
  struct Job {
    std::function<QImage(PageBoard&)> paint;  ///< On that thread. If it throws, the image is null.
    std::function<void(QImage)> deliver;      ///< On the GUI thread.
  };

  PaintThread() = default;
  ~PaintThread() override;

  /// If it is busy, the job waits, in place of any that was waiting.
  void start(Job job);
  [[nodiscard]] bool isBusy() const { return busy_; }
  /// As it was last painted. It waits if need be, and the board then holds still until the next job.
  [[nodiscard]] const Board& board() const;

 private:
  bool busy_ = false;
  std::optional<Job> waiting_;
  std::unique_ptr<QOffscreenSurface> surface_;
  std::unique_ptr<PageBoard> board_ = std::make_unique<PageBoard>();
  std::shared_future<void> work_;
  QThread thread_;
  QObject painter_;  ///< Lives in `thread_`.
};

}  // namespace crease
