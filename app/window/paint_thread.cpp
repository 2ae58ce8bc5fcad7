#include "app/window/paint_thread.h"

#include "views/space/surface.h"

namespace crease {

PaintThread::~PaintThread() {
  if (!surface_) return;
  // An OpenGL context must end on the thread that made it.
  QMetaObject::invokeMethod(&painter_, [this] { board_.reset(); }, Qt::BlockingQueuedConnection);
  thread_.quit();
  thread_.wait();
}

void PaintThread::start(Job job) {
  if (std::exchange(busy_, true)) {
    waiting_ = std::move(job);
    return;
  }
  if (!surface_) {
    surface_ = SurfaceRenderer::makeSurface();
    painter_.moveToThread(&thread_);
    thread_.start();
  }
  const auto task = std::make_shared<std::packaged_task<void()>>([this, job = std::move(job)] {
    SurfaceRenderer::useOnThisThread(*surface_);
    QImage image;
    try {
      image = job.paint(*board_);
    } catch (const std::exception&) {
      image = {};  // Out of memory, say. The window and the user's work must outlive it.
    }
    const auto finish = [this, deliver = job.deliver, image] {
      busy_ = false;
      if (waiting_) start(*std::exchange(waiting_, std::nullopt));
      deliver(image);
    };
    QMetaObject::invokeMethod(this, finish, Qt::QueuedConnection);
  });
  work_ = task->get_future();
  QMetaObject::invokeMethod(&painter_, [task] { (*task)(); }, Qt::QueuedConnection);
}

const Board& PaintThread::board() const {
  if (work_.valid()) work_.wait();
  return board_->board();
}

}  // namespace crease
