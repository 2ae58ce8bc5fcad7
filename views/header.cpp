#include "views/header.h"

#include <fmt/format.h>

#include "views/text/lettering.h"

namespace crease {
namespace {

void paintEntry(QPainter& painter, QRectF line, const LegendEntry& entry, const QColor& colour, const Style& style) {
  const double unit = style.unit;
  const QPointF middle(line.left() + 12 * unit, line.center().y());
  painter.setPen(QPen(colour, 2.3 * unit, Qt::SolidLine, Qt::RoundCap));
  painter.setBrush(colour);
  painter.drawLine(middle - QPointF(10 * unit, 0), middle + QPointF(10 * unit, 0));
  painter.drawEllipse(middle, 2.6 * unit, 2.6 * unit);

  const QFont font = interfaceFont(style.textSize());
  const double gap = 9 * unit;
  line.setLeft(line.left() + 31 * unit);
  const double outcome = entry.outcome.empty() ? 0 : std::min(textWidth(entry.outcome, font) + gap, 0.6 * line.width());
  const double used = paintText(painter, line.adjusted(0, 0, -outcome, 0), entry.name, font, style.theme->ink);
  paintText(painter, line.adjusted(used + gap, 0, 0, 0), entry.outcome, font,
            entry.failed ? style.theme->warning : style.theme->muted);
}

}  // namespace

void paintHeading(QPainter& painter, const QRectF& area, const Picture& picture, const Style& style) {
  QRectF room = area.adjusted(0, 0, -8 * style.unit, -2 * style.unit);
  if (!picture.title.empty()) {
    paintText(painter, {room.topLeft(), QSizeF(room.width(), style.lineHeight())}, picture.title,
              interfaceFont(16 * style.unit, QFont::DemiBold), style.theme->muted);
    room.setTop(room.top() + style.lineHeight());
  }
  MathText(picture.formula, 26 * style.unit).paintWithin(painter, room, style.theme->ink);
}

void paintLegend(QPainter& painter, const QRectF& area, const std::vector<LegendEntry>& legend, const Style& style) {
  constexpr int mostLines = 4;
  const int count = static_cast<int>(legend.size());
  const int lines = std::min(count, mostLines);
  if (lines == 0) return;
  const double height = std::min(style.lineHeight(), area.height() / lines);
  const int columns = count > mostLines ? 2 : 1;
  const auto cell = [&](int index) {
    const int column = index / lines;
    return QRectF(area.left() + area.width() * column / columns,
                  area.center().y() + (index % lines - lines / 2.0) * height, area.width() / columns - 4 * style.unit,
                  height);
  };
  const int shown = count > lines * columns ? lines * columns - 1 : count;
  for (int run = 0; run < shown; ++run) paintEntry(painter, cell(run), legend[run], style.theme->run(run), style);
  if (shown < count) {
    paintText(painter, cell(shown), fmt::format("and {} more runs", count - shown), interfaceFont(style.textSize()),
              style.theme->muted);
  }
}

}  // namespace crease
