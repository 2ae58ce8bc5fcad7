#include "views/space/gradient_space_panel.h"

#include "views/layout.h"
#include "views/ticks.h"

namespace crease {
namespace {

/// The projection's cube is this much larger than the ball that is framed, so that nothing in the panel is cut off.
constexpr double spare = 3;

double reachOf(const Stage& stage) { return stage.projection.bounds.hi.x() / spare; }

/// A round grid in the plane g₃ = 0.
void paintFloor(QPainter& painter, const Stage& stage, const Ticks& ticks) {
  const double reach = reachOf(stage);
  const QPointF first = stage.projection.pixel(reach * Vec::UnitX()) - pixelOf(stage.projection.origin);
  const QPointF second = stage.projection.pixel(reach * Vec::UnitY()) - pixelOf(stage.projection.origin);
  const QTransform toPixels(first.x(), first.y(), second.x(), second.y(), stage.projection.origin.x(),
                            stage.projection.origin.y());
  QPainterPath disc;
  disc.addEllipse(QPointF(), 1, 1);
  painter.setPen(QPen(stage.style.theme->grid, 0.9 * stage.style.unit));
  painter.setBrush(translucent(stage.style.theme->panel, 0.7));
  painter.drawPath(toPixels.map(disc));
  for (const Ticks::Tick& tick : ticks.ticks) {
    const double at = tick.value / reach;
    const double half = std::sqrt(std::max(1 - at * at, 0.0));
    for (const QLineF& line : {QLineF(at, -half, at, half), QLineF(-half, at, half, at)})
      painter.drawLine(toPixels.map(line));
  }
}

void paintAxis(QPainter& painter, const Stage& stage, int axis, const Ticks& ticks, LabelPlacer& placer) {
  const Style& style = stage.style;
  const auto pixel = [&](double value) { return stage.projection.pixel(value * Vec::Unit(axis)); };
  const QPointF along = pixel(reachOf(stage)) - pixel(0);
  // An axis that is seen end on has no room for its name.
  if (lengthOf(along) < 14 * style.unit) return;
  const QPointF outward = along / lengthOf(along);
  const QPointF aside = QPointF(outward.y(), -outward.x()) * (outward.x() > 1e-6 ? -1 : 1);
  painter.setPen(QPen(translucent(style.theme->muted, 0.8), 0.9 * style.unit));
  painter.drawLine(pixel(0) - along, pixel(0) + along);
  const auto write = [&](const MathText& text, QPointF at, QPointF direction, const QColor& colour) {
    QRectF place = text.beside(at + 5 * style.unit * direction, direction);
    place.moveRight(std::min(place.right(), stage.plot.right()));
    if (placer.claim(place)) text.paint(painter, place.topLeft(), colour);
  };
  for (const Ticks::Tick& tick : ticks.ticks) {
    if (tick.value != 0)
      painter.drawLine(pixel(tick.value) - 3 * style.unit * aside, pixel(tick.value) + 3 * style.unit * aside);
  }
  write(MathText(ticks.name, style.mathSize()), pixel(0) + along, outward, style.theme->ink);
  for (const Ticks::Tick& tick : ticks.ticks) {
    if (tick.value > 0) write(MathText(tick.tex, 0.9 * style.tickSize()), pixel(tick.value), aside, style.theme->muted);
  }
}

}  // namespace

void GradientSpacePanel::frame(Key& key, const Picture& picture, const Viewing& viewing) {
  const double unit = key.stage.style.unit;
  const Box held = extent_.of(picture, key.stage);
  double needed = (-held.lo).cwiseMax(held.hi).maxCoeff();
  forEachMark(picture, inGradientSpace, [&](const Mark& mark) {
    if (const auto* set = std::get_if<ConvexSet>(&mark.shape)) {
      for (const Vec& vertex : set->vertices) needed = std::fmax(needed, vertex.stableNorm());
    }
  });
  const double reach = grownInSteps(std::isnormal(picture.gradientScale) ? 1.05 * picture.gradientScale : 1, needed);

  const QRectF room = key.area.adjusted(28 * unit, 22 * unit, -28 * unit, 0);
  const double radius = std::max(std::min(room.width(), room.height()) / 2, 1.0);
  const Box cube{Vec::Constant(-spare * reach), Vec::Constant(spare * reach)};
  const Mat turn = graphProjection(key.area, cube, {}, cameraInSpace(viewing.camera), unit).axes.colwise().normalized();
  key.stage.plot = key.area;
  key.stage.projection = {cube, Vec(room.center().x(), room.center().y(), 0), spare * radius * turn, false};
  key.axisNames = {"g_{1}", "g_{2}", "g_{3}"};
  moving_ = viewing.moving;
}

void GradientSpacePanel::paintUnder(QPainter& painter, const Key& key) {
  const Style& style = key.stage.style;
  const double reach = reachOf(key.stage);
  const double count = std::clamp(2 * key.stage.projection.axes.col(0).norm() / spare / (50 * style.unit), 4.0, 7.0);
  LabelPlacer placer(key.area);
  const QRectF title(key.area.topLeft() + QPointF(8 * style.unit, 0),
                     QSizeF(0.42 * key.area.width(), style.lineHeight()));
  const QFont font = interfaceFont(style.textSize(), QFont::Medium);
  paintText(painter, title, "Subgradients", font, style.theme->muted);
  for (int axis = 0; axis < 3; ++axis) {
    const Ticks ticks = ticksFor(key.axisNames[axis], -reach, reach, count);
    if (axis == 0) paintFloor(painter, key.stage, ticks);
    paintAxis(painter, key.stage, axis, ticks, placer);
  }
}

}  // namespace crease
