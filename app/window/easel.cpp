#include "app/window/easel.h"

#include <QPainter>

namespace crease {

void Easel::start(const Subject& subject) {
  if (isBusy() || subject == subject_) return;
  subject_ = subject;
  thread_.start({[this](PageBoard& board) { return paint(board); },
                 [this](QImage image) {
                   finished_ = subject_;
                   painted_(std::move(image));
                 }});
}

QImage Easel::paint(PageBoard& board) const {
  const QSizeF pixels = QSizeF(subject_.size) * subject_.ratio;
  QImage image(qCeil(pixels.width()), qCeil(pixels.height()), QImage::Format_RGB32);
  image.setDevicePixelRatio(subject_.ratio);
  // The board fills its area, but the last row and column may be only partly inside that.
  if (QSizeF(image.size()) != pixels) image.fill(themeNamed(subject_.viewing.theme).paper);
  try {
    QPainter painter(&image);
    board.paint(painter, QRect({}, subject_.size), *subject_.results, subject_.viewing, subject_.revealed);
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
