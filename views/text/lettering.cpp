#include "views/text/lettering.h"

#include <algorithm>

#include "views/style.h"

namespace crease {
namespace {

/// Cuts an outline where no shape reaches across, since the time to fill one grows with the square of its width.
std::vector<QPainterPath> inStrips(const QPainterPath& path) {
  constexpr int leastElements = 200;
  const int count = path.elementCount();
  std::vector<double> leftmostFrom(count + 1, HUGE_VAL);
  for (int at = count - 1; at >= 0; --at) leftmostFrom[at] = std::min(leftmostFrom[at + 1], path.elementAt(at).x);
  std::vector<QPainterPath> strips;
  double rightmost = -HUGE_VAL;
  for (int at = 0; at < count; ++at) {
    const QPainterPath::Element element = path.elementAt(at);
    if (at == 0 || (element.isMoveTo() && leftmostFrom[at] > rightmost && strips.back().elementCount() > leastElements))
      strips.emplace_back().setFillRule(path.fillRule());
    if (element.isMoveTo()) strips.back().moveTo(element);
    if (element.isLineTo()) strips.back().lineTo(element);
    if (element.isCurveTo()) strips.back().cubicTo(element, path.elementAt(at + 1), path.elementAt(at + 2));
    rightmost = std::max(rightmost, element.x);
  }
  return strips;
}

}  // namespace

QRectF MathText::beside(QPointF point, QPointF direction) const {
  const double longer = std::max({std::abs(direction.x()), std::abs(direction.y()), 1e-9});
  QRectF place({}, size());
  place.moveCenter(point + QPointF(direction.x() * place.width(), direction.y() * place.height()) / (2 * longer));
  return place;
}

void MathText::paint(QPainter& painter, QPointF topLeft, const QColor& colour, const QColor& halo) const {
  const QPainterPath path =
      QTransform(size_, 0, 0, size_, topLeft.x(), topLeft.y() + ascent() * size_).map(glyphs_.outline);
  if (halo.isValid()) painter.strokePath(path, QPen(halo, 0.2 * size_, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  for (const QPainterPath& strip : inStrips(path)) painter.fillPath(strip, colour);
}

double MathText::paintWithin(QPainter& painter, const QRectF& room, const QColor& colour) const {
  if (room.isEmpty() || glyphs_.width <= 0) return 0;
  constexpr double leastShrink = 0.55;
  MathText fitted = *this;
  fitted.size_ *=
      std::min({1.0, std::max(room.width() / size().width(), leastShrink), room.height() / size().height()});
  const QPointF corner(room.left(), room.center().y() - fitted.size().height() / 2);
  if (fitted.size().width() <= room.width() + 0.5) {
    fitted.paint(painter, corner, colour);
    return fitted.size().width();
  }
  const MathText dots("…", fitted.size_);
  const double end = room.right() - dots.size().width();
  painter.save();
  painter.setClipRect(QRectF(room.topLeft(), QPointF(end, room.bottom())), Qt::IntersectClip);
  fitted.paint(painter, corner, colour);
  painter.restore();
  dots.paint(painter, {end, corner.y() + (fitted.ascent() - dots.ascent()) * fitted.size_}, colour);
  return room.width();
}

QString oneLine(std::string_view text) { return QString::fromUtf8(text.substr(0, 600)).simplified(); }

double textWidth(std::string_view text, const QFont& font) {
  return std::ceil(QFontMetricsF(font).horizontalAdvance(oneLine(text)));
}

double paintText(QPainter& painter, const QRectF& room, std::string_view text, const QFont& font,
                 const QColor& colour) {
  const QFontMetricsF metrics(font);
  const QString shown = metrics.elidedText(oneLine(text), Qt::ElideRight, room.width() + 1);
  painter.setFont(font);
  painter.setPen(colour);
  painter.drawText(QPointF(room.left(), room.center().y() + metrics.capHeight() / 2), shown);
  return metrics.horizontalAdvance(shown);
}

void paintParagraph(QPainter& painter, const QRectF& room, std::string_view text, double size, const QColor& colour) {
  const QString line = oneLine(text);
  for (const double shrink : {1.0, 0.85, 0.7}) {
    painter.setFont(interfaceFont(shrink * size));
    if (painter.boundingRect(room, Qt::TextWordWrap, line).height() <= room.height()) break;
  }
  painter.setPen(colour);
  painter.drawText(room, Qt::TextWordWrap, line);
}

}  // namespace crease
