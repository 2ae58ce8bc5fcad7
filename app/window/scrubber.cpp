#include "app/window/scrubber.h"

#include <QHelpEvent>
#include <QPainter>

#include "app/window/controls.h"

namespace crease {
namespace {

constexpr double handleWidth = 14;

}  // namespace

Scrubber::Scrubber() : QSlider(Qt::Horizontal) {
  setObjectName("scrubber");
  setAccessibleName("Position on the timeline");
  setFocusPolicy(Qt::NoFocus);
  setFixedHeight(28);
}

void Scrubber::setTicks(std::vector<Tick> ticks) {
  if (ticks == ticks_) return;
  ticks_ = std::move(ticks);
  update();
}

double Scrubber::placeOf(const Tick& tick) const { return handleWidth / 2 + tick.share * (width() - handleWidth); }

void Scrubber::paintEvent(QPaintEvent* event) {
  QSlider::paintEvent(event);
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  double last = -1;
  for (const Tick& tick : ticks_) {
    const double x = placeOf(tick);
    if (std::round(x) == std::exchange(last, std::round(x))) continue;
    painter.setBrush(tick.colour);
    painter.drawPolygon(QPolygonF({{x - 4, 1}, {x + 4, 1}, {x, 9}}));
  }
}

bool Scrubber::event(QEvent* event) {
  if (event->type() == QEvent::ToolTip && !ticks_.empty()) {
    const auto distance = [this, x = static_cast<QHelpEvent*>(event)->x()](const Tick& tick) {
      return std::abs(placeOf(tick) - x);
    };
    const Tick& nearest = *std::ranges::min_element(ticks_, {}, distance);
    setToolTip(distance(nearest) < handleWidth ? plainTip(nearest.name) : "");
  }
  return QSlider::event(event);
}

}  // namespace crease
