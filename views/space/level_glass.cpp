#include "views/space/level_glass.h"

namespace crease {
namespace {

const Mesh* levelMesh(const Mark& mark) {
  return mark.role == Role::Surface ? std::get_if<Mesh>(&mark.shape) : nullptr;
}

/// The hues of the map's colours, from low to high, but deep enough to show through glass.
QColor levelColour(const Mark& mark, const Style& style) {
  static const std::array<QColor, 3> onLight{0x3b62dc, 0x1fae9f, 0xe6bb4a};
  static const std::array<QColor, 3> onDark{0x6f93ff, 0x45c4b8, 0xd9c88a};
  return (style.theme->paper.lightness() > 128 ? onLight : onDark).at(std::clamp(mark.index, 0, 2));
}

QColor edgeColour(const Mark& mark, const Style& style) {
  return levelColour(mark, style).darker(style.theme->paper.lightness() > 128 ? 135 : 90);
}

/// How much of the box a mesh spans.
double widthOf(const Mesh& mesh, const Box& all) {
  const Vec shares = Box::around(mesh.points).size().cwiseQuotient(all.size());
  return shares.allFinite() ? shares.mean() : 1;
}

Curves cutOf(const Mesh& mesh, int axis, double place) {
  Curves cut;
  for (const auto& triangle : mesh.triangles) {
    std::vector<Vec> ends;
    for (int side = 0; side < 3; ++side) {
      const Vec& from = mesh.points[triangle[side]];
      const Vec& to = mesh.points[triangle[(side + 1) % 3]];
      if ((from[axis] > place) != (to[axis] > place))
        ends.emplace_back(from + (place - from[axis]) / (to[axis] - from[axis]) * (to - from));
    }
    if (!ends.empty()) cut.lines.push_back(std::move(ends));
  }
  return cut;
}

}  // namespace

void addLandscape(Glazier& glazier, const std::vector<Mark>& landscape, const Stage& stage, bool faint) {
  const Style& style = stage.style;
  std::vector<double> widths;
  for (const Mark& mark : landscape) {
    if (const Mesh* level = levelMesh(mark)) widths.push_back(widthOf(*level, stage.projection.bounds));
  }
  const double outside = widths.empty() || widths.front() < 1.1 * widths.back() ? 1 : -1;
  for (const Mark& mark : landscape) {
    if (const Mesh* level = levelMesh(mark)) {
      // A small surface is seen through the others, so it is denser.
      const double opacity = std::clamp(0.23 / widthOf(*level, stage.projection.bounds), 0.23, 0.55);
      glazier.add(*level, false, {levelColour(mark, style), (faint ? 0.2 : 1) * opacity, 1.1, outside});
    } else if (const auto* kinks = std::get_if<Mesh>(&mark.shape)) {
      glazier.add(*kinks, false, {style.theme->muted, faint ? 0.13 : 0.05, faint ? 0.8 : 0});
    } else if (const auto* curves = std::get_if<Curves>(&mark.shape); curves != nullptr && mark.role == Role::Surface) {
      glazier.add(*curves, translucent(edgeColour(mark, style), faint ? 0.25 : 1),
                  (mark.stroke == Stroke::Faint ? 0.9 : 1.4) * style.unit);
    }
  }
}

void addSlice(Glazier& glazier, const std::vector<Mark>& landscape, const Stage& stage, int axis, double place) {
  const Style& style = stage.style;
  std::vector<Vec> corners;
  for (const auto& [first, second] : {std::pair(0, 0), {1, 0}, {1, 1}, {0, 1}}) {
    Vec fraction = Vec::Zero();
    fraction[(axis + 1) % 3] = first;
    fraction[(axis + 2) % 3] = second;
    corners.emplace_back(stage.projection.bounds.at(fraction))[axis] = place;
  }
  if (!stage.projection.shows(corners[0])) return;
  const QColor colour = style.look({.role = Role::Probe}).colour;
  glazier.add(corners, {colour, 0.04, 0});
  corners.push_back(corners.front());
  glazier.add(Curves{{corners}}, translucent(colour, 0.6), style.unit);
  for (const Mark& mark : landscape) {
    if (const Mesh* level = levelMesh(mark))
      glazier.add(cutOf(*level, axis, place), translucent(colour, 0.45), style.unit);
  }
}

void paintLevelKey(QPainter& painter, const std::vector<Mark>& landscape, const QRectF& area, const Style& style) {
  std::vector<std::pair<MathText, const Mark*>> names;
  double widest = 0;
  for (const Mark& mark : landscape) {
    const auto* label = std::get_if<Label>(&mark.shape);
    if (label == nullptr || mark.role != Role::Surface) continue;
    names.emplace(names.begin(), MathText(label->tex, style.tickSize()), &mark);
    widest = std::max(widest, names.front().first.size().width());
  }
  const double side = 12 * style.unit;
  QPointF start(area.right() - widest - 14 * style.unit, area.top() + 14 * style.unit);
  for (const auto& [name, mark] : names) {
    painter.setPen(QPen(edgeColour(*mark, style), style.unit));
    painter.setBrush(translucent(levelColour(*mark, style), 0.5));
    painter.drawRoundedRect(QRectF(start - QPointF(1.6 * side, side / 2), QSizeF(side, side)), side / 5, side / 5);
    name.paint(painter, name.beside(start, {1, 0}).topLeft(), style.theme->ink, style.theme->paper);
    start.ry() += 0.85 * style.lineHeight();
  }
}

}  // namespace crease
