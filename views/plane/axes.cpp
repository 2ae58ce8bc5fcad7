#include "views/plane/axes.h"

#include "views/labels.h"

namespace crease {
namespace {

void paintLabel(QPainter& painter, LabelPlacer& placer, const MathText& text, const QRectF& place,
                const QColor& colour) {
  if (placer.claim(place)) text.paint(painter, place.topLeft(), colour);
}

void paintTick(QPainter& painter, LabelPlacer& placer, const Style& style, const std::string& tex, QPointF at,
               QPointF outward) {
  paintRule(painter, at, at + outward * 4 * style.unit, style.theme->muted, style);
  const MathText text(tex, style.tickSize());
  paintLabel(painter, placer, text, text.beside(at + outward * 7 * style.unit, outward), style.theme->muted);
}

}  // namespace

Axes::Axes(const Stage& stage, const std::string& xName, const std::string& yName, bool wholeX) : stage_(stage) {
  const Projection& projection = stage.projection;
  const auto along = [&](int axis, const std::string& name, double count, bool whole) {
    const double lo = projection.bounds.lo[axis];
    const double hi = projection.bounds.hi[axis];
    if (name.empty() && stage.space == onPlot) return Ticks();
    count = std::min(count / stage.style.unit, 12.0);
    return projection.logarithmic[axis] ? logTicksFor(name, lo, hi, count) : ticksFor(name, lo, hi, count, whole);
  };
  const bool low = (stage.space & (onChart | onPlot | onSlopes)) != 0 && stage.plot.height() < 200 * stage.style.unit;
  ticks_ = {along(projection.across, xName, stage.plot.width() / 50, wholeX),
            along(projection.up, yName, stage.plot.height() / (low ? 28 : 50), false)};
}

QPointF Axes::onEdge(int axis, double value) const {
  const Box& bounds = stage_.projection.bounds;
  const int coordinate = axis == 0 ? stage_.projection.across : stage_.projection.up;
  const double share = (value - bounds.lo[coordinate]) / bounds.size()[coordinate];
  const QRectF& plot = stage_.plot;
  return plot.bottomLeft() + share * (axis == 0 ? QPointF(plot.width(), 0) : QPointF(0, -plot.height()));
}

void Axes::paintGrid(QPainter& painter) const {
  const Theme& theme = *stage_.style.theme;
  const std::array<QPointF, 2> across{{{0, -stage_.plot.height()}, {stage_.plot.width(), 0}}};
  for (int axis = 0; axis < 2; ++axis) {
    for (const Ticks::Tick& tick : ticks_[axis].ticks) {
      const QPointF from = onEdge(axis, tick.value);
      const bool zero = tick.value == 0 && !stage_.projection.logarithmic[axis];
      const QColor colour = zero ? translucent(theme.muted, 0.55) : translucent(theme.grid, 0.6);
      paintRule(painter, from, from + across[axis], colour, stage_.style);
    }
  }
}

void Axes::paintFrame(QPainter& painter, const QRectF& area, std::string_view title) const {
  const Style& style = stage_.style;
  const QRectF& plot = stage_.plot;
  const QPolygonF corners(plot);
  for (int side = 0; side < 4; ++side) {
    paintRule(painter, corners[side], corners[side + 1], translucent(style.theme->muted, 0.7), style);
  }

  LabelPlacer placer(area);
  const MathText xName(ticks_[0].name, style.mathSize());
  QRectF xPlace = xName.beside(plot.bottomRight() + QPointF(9 * style.unit, -4 * style.unit), {1, 0});
  // A long name takes the place of the last numbers.
  if (xPlace.width() > 20 * style.unit)
    xPlace.moveTopRight(plot.bottomRight() + QPointF(20 * style.unit, 4 * style.unit));
  paintLabel(painter, placer, xName, xPlace, style.theme->ink);
  const MathText yName(ticks_[1].name, style.mathSize());
  QRectF yPlace = yName.beside(plot.topLeft() - QPointF(0, 7 * style.unit), {0, -1});
  yPlace.moveLeft(std::max(yPlace.left() + 5 * style.unit, area.left()));
  yPlace.moveTop(std::max(yPlace.top(), area.top()));
  paintLabel(painter, placer, yName, yPlace, style.theme->ink);

  const std::array<QPointF, 2> outward{{{0, 1}, {-1, 0}}};
  for (int axis = 0; axis < 2; ++axis) {
    for (const Ticks::Tick& tick : ticks_[axis].ticks) {
      paintTick(painter, placer, style, tick.tex, onEdge(axis, tick.value), outward[axis]);
    }
  }

  const QFont font = interfaceFont(style.textSize(), QFont::Medium);
  const double left = std::max(plot.center().x() - textWidth(title, font) / 2, yPlace.right() + 10 * style.unit);
  paintText(painter, QRectF(QPointF(left, plot.top() - 25 * style.unit), plot.topRight() + QPointF(16 * style.unit, 0)),
            title, font, style.theme->muted);
}

void paintRule(QPainter& painter, QPointF from, QPointF to, const QColor& colour, const Style& style) {
  const double width = std::max(std::round(0.9 * style.unit * style.ratio), 1.0);
  const QRectF line = QRectF(from * style.ratio, to * style.ratio).normalized();
  const auto corner = [&](QPointF point) { return QPointF((point - QPointF(width, width) / 2).toPoint()); };
  painter.fillRect(
      QRectF(corner(line.topLeft()) / style.ratio, (corner(line.bottomRight()) + QPointF(width, width)) / style.ratio),
      colour);
}

void paintUpright(QPainter& painter, const Stage& stage, double across, const QColor& colour) {
  const double share = stage.projection.inCube(Vec(across, 0, 0)).x();
  if (!(std::abs(share) <= 1)) return;
  const double x = stage.plot.center().x() + share * stage.plot.width() / 2;
  paintRule(painter, {x, stage.plot.top()}, {x, stage.plot.bottom()}, colour, stage.style);
}

void paintColourBar(QPainter& painter, const Stage& stage, const QRectF& area) {
  const Style& style = stage.style;
  if (area.right() - stage.plot.right() < 83 * style.unit) return;
  const QRectF bar(stage.plot.right() + 30 * style.unit, stage.plot.top(), 9 * style.unit, stage.plot.height());
  QLinearGradient colours(bar.bottomLeft(), bar.topLeft());
  for (int stop = 0; stop <= 16; ++stop) colours.setColorAt(stop / 16.0, style.theme->height(stop / 16.0));
  painter.fillRect(bar, colours);

  const auto [lo, hi] = stage.heights;
  const Ticks ticks = ticksFor("f", lo, hi, std::min(bar.height() / (44 * style.unit), 10.0));
  LabelPlacer placer(area);
  const MathText name(ticks.name, style.mathSize());
  QRectF place = name.beside({bar.center().x(), bar.top() - 7 * style.unit}, {0, -1});
  place.moveRight(std::min(place.right(), area.right() - 1));
  place.moveTop(std::max(place.top(), area.top()));
  paintLabel(painter, placer, name, place, style.theme->ink);
  for (const Ticks::Tick& tick : ticks.ticks) {
    paintTick(painter, placer, style, tick.tex,
              {bar.right(), bar.bottom() - bar.height() * (tick.value - lo) / (hi - lo)}, {1, 0});
  }
}

}  // namespace crease
