#pragma once

#include <QThreadPool>
#include <functional>
#include <future>

namespace crease {

/// A second thread for painting. It lasts from frame to frame, since each thread loads its own fonts and glyphs.
class HelperThread {
 public:
  HelperThread() {
    pool_.setMaxThreadCount(1);
    pool_.setExpiryTimeout(-1);
  }

  /// Does `there` on that thread and `here` on this one, and waits for both. It throws what either does.
  void alongside(const std::function<void()>& there, const std::function<void()>& here) {
    const auto task = std::make_shared<std::packaged_task<void()>>(there);
    std::future<void> done = task->get_future();
    pool_.start([task] { (*task)(); });
    try {
      here();
    } catch (...) {
      done.wait();
      throw;
    }
    done.get();
  }

 private:
  QThreadPool pool_;
};

}  // namespace crease
