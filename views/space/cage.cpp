#include "views/space/cage.h"

namespace crease {

Cage::Cage(const Stage& stage, const std::array<std::string, 3>& names) : stage_(stage) {
  const Projection& projection = stage.projection;
  for (int axis = 0; axis < 3; ++axis) {
    far_[axis] = projection.axes(2, axis) >= 0 ? -1 : 1;
    const double room = 2 * projection.axes.col(axis).norm() / ((axis == 2 ? 36 : 52) * stage.style.unit);
    ticks_[axis] = ticksFor(names[axis], projection.bounds.lo[axis], projection.bounds.hi[axis], std::min(room, 7.0));
  }
}

QPointF Cage::pixel(const Vec& inCube) const {
  return pixelOf(stage_.projection.origin + stage_.projection.axes * inCube);
}

Vec Cage::movedTo(Vec inCube, int axis, double value) const {
  inCube[axis] = stage_.projection.inCube(Vec::Constant(value))[axis];
  return inCube;
}

void Cage::paintWalls(QPainter& painter) const {
  const Theme& theme = *stage_.style.theme;
  painter.setPen(QPen(theme.grid, 0.9 * stage_.style.unit));
  painter.setBrush(translucent(theme.panel, 0.7));
  for (int wall = 0; wall < 3; ++wall) {
    const int first = (wall + 1) % 3;
    const int second = (wall + 2) % 3;
    const auto across = [](Vec point, int axis) {
      point[axis] = -point[axis];
      return point;
    };
    painter.drawPolygon(QPolygonF({pixel(far_), pixel(across(far_, first)), pixel(across(across(far_, first), second)),
                                   pixel(across(far_, second))}));
    for (const auto& [axis, other] : {std::pair(first, second), std::pair(second, first)}) {
      for (const Ticks::Tick& tick : ticks_[axis].ticks) {
        const Vec from = movedTo(far_, axis, tick.value);
        painter.drawLine(pixel(from), pixel(across(from, other)));
      }
    }
  }
}

Cage::Edge Cage::edgeAlong(int axis) const {
  if (axis == 2) {
    const Vec corner(far_.x(), -far_.y(), 0);
    return {axis, pixel(corner).x() < pixel(-corner).x() ? corner : Vec(-corner), {-1, 0}};
  }
  Vec middle(0, 0, far_.z());
  middle[1 - axis] = -far_[1 - axis];
  const QPointF along = pixelOf(stage_.projection.axes.col(axis));
  const QPointF normal = QPointF(-along.y(), along.x()) / std::max(lengthOf(along), 1e-9);
  return {axis, middle, QPointF::dotProduct(normal, pixel(middle) - pixel(Vec::Zero())) > 0 ? normal : -normal};
}

void Cage::paintNumbers(QPainter& painter) const {
  LabelPlacer placer(stage_.plot);
  for (const int axis : {2, 0, 1}) {
    // An axis that is seen end on has no room for numbers.
    if (lengthOf(pixelOf(stage_.projection.axes.col(axis))) > 20 * stage_.style.unit)
      paintEdge(painter, placer, edgeAlong(axis));
  }
}

void Cage::paintEdge(QPainter& painter, LabelPlacer& placer, const Edge& edge) const {
  const Style& style = stage_.style;
  const Vec along = Vec::Unit(edge.axis);
  painter.setPen(QPen(style.theme->muted, 0.9 * style.unit));
  painter.drawLine(pixel(edge.middle - along), pixel(edge.middle + along));
  double widest = 0;
  for (const Ticks::Tick& tick : ticks_[edge.axis].ticks) {
    const QPointF at = pixel(movedTo(edge.middle, edge.axis, tick.value));
    const MathText text(tick.tex, style.tickSize());
    const QRectF place = text.beside(at + 6 * style.unit * edge.outward, edge.outward);
    painter.drawLine(at, at + 4 * style.unit * edge.outward);
    if (placer.claim(place)) text.paint(painter, place.topLeft(), style.theme->muted);
    widest = std::max(widest, std::abs(place.width() * edge.outward.x()) + std::abs(place.height() * edge.outward.y()));
  }
  const MathText name(ticks_[edge.axis].name, 1.15 * style.mathSize());
  QRectF place = name.beside(pixel(edge.middle) + (widest + 11 * style.unit) * edge.outward, edge.outward);
  if (edge.axis == 2 && ticks_[2].name.size() > 1)
    place = name.beside(pixel(edge.middle + along) - QPointF(0, 12 * style.unit), {0, -1});
  // The name may carry a power of ten, without which the numbers would mislead, so it is never left out.
  place.moveLeft(std::max(place.left(), stage_.plot.left()));
  place.moveBottom(std::min(place.bottom(), stage_.plot.bottom()));
  placer.claim(place);
  name.paint(painter, place.topLeft(), style.theme->ink, style.theme->paper);
}

}  // namespace crease
