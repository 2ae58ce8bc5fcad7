#include "app/window/easel.h"

#include <QPainter>

#include "views/space/surface.h"

namespace crease {

Easel::Easel(std::function<void(QImage)> painted) : painted_(std::move(painted)) {
  painter_.moveToThread(&thread_);
  thread_.start();
}

Easel::~Easel() {
  // An OpenGL context must end on the thread that made it.
  QMetaObject::invokeMethod(&painter_, [this] { board_.reset(); }, Qt::BlockingQueuedConnection);
  thread_.quit();
  thread_.wait();
}

void Easel::start(const Subject& subject) {
  if (busy_ || subject == subject_) return;
  busy_ = true;
  subject_ = subject;
  if (!surface_) surface_ = SurfaceRenderer::makeSurface();
  const auto task = std::make_shared<std::packaged_task<void()>>([this] {
    const auto deliver = [this, image = paint()] {
      busy_ = false;
      finished_ = subject_;
      painted_(image);
    };
    QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
  });
  work_ = task->get_future();
  QMetaObject::invokeMethod(&painter_, [task] { (*task)(); }, Qt::QueuedConnection);
}

const Board& Easel::board() const {
  if (work_.valid()) work_.wait();
  return board_->board();
}

QImage Easel::paint() {
  SurfaceRenderer::useOnThisThread(*surface_);
  const QSizeF pixels = QSizeF(subject_.size) * subject_.ratio;
  QImage image(qCeil(pixels.width()), qCeil(pixels.height()), QImage::Format_RGB32);
  image.setDevicePixelRatio(subject_.ratio);
  // The board fills its area, but the last row and column may be only partly inside that.
  if (QSizeF(image.size()) != pixels) image.fill(themeNamed(subject_.viewing.theme).paper);
  try {
    QPainter painter(&image);
    board_->paint(painter, QRect({}, subject_.size), *subject_.results, subject_.viewing, subject_.revealed);
  } catch (const std::exception& failure) {
    // Out of memory, say. The window and the user's work must outlive it.
    image.fill(themeNamed(subject_.viewing.theme).paper);
    QPainter painter(&image);
    painter.setPen(themeNamed(subject_.viewing.theme).warning);
    painter.drawText(QRect({}, subject_.size), Qt::AlignCenter,
                     QString("This scene could not be drawn: ") + failure.what());
  }
  return image;
}

}  // namespace crease
