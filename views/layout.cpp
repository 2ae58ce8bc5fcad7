#include "views/layout.h"

#include <QtMath>
#include <algorithm>

namespace crease {
namespace {

/// Half the height of the graph's cube, whose longer side goes from -1 to 1.
constexpr double halfHeight = 0.55;

/// The width of the box's picture over its height.
std::optional<double> trueAspect(const Box& box) {
  const double aspect = box.size().x() / box.size().y();
  return aspect >= 0.25 && aspect <= 4 ? std::optional(aspect) : std::nullopt;
}

QRectF onPixels(const QRectF& area, double ratio) {
  const auto snapped = [ratio](QPointF point) { return QPointF((point * ratio).toPoint()) / ratio; };
  return {snapped(area.topLeft()), snapped(area.bottomRight())};
}

QRectF partOf(const QRectF& area, double left, double top, double right, double bottom) {
  return {area.left() + left * area.width(), area.top() + top * area.height(), (right - left) * area.width(),
          (bottom - top) * area.height()};
}

std::map<Space, QRectF> allPanels(const QRectF& area, bool chart) {
  std::map<Space, QRectF> panels;
  if (area.width() > 1.05 * area.height()) {
    panels = {{onGraph, partOf(area, 0, 0, 0.6, chart ? 0.745 : 1)},
              {onMap, partOf(area, 0.6, 0, 1, 0.53)},
              {inGradientSpace, partOf(area, 0.6, 0.53, 1, 1)},
              {onChart, partOf(area, 0, 0.745, 0.585, 1)}};
  } else {
    const double bottom = chart ? 0.82 : 1;
    panels = {{onGraph, partOf(area, 0, 0, 1, 0.56 * bottom)},
              {onMap, partOf(area, 0, 0.56 * bottom, 0.52, bottom)},
              {inGradientSpace, partOf(area, 0.52, 0.56 * bottom, 1, bottom)},
              {onChart, partOf(area, 0, bottom, 1, 1)}};
  }
  if (!chart) panels.erase(onChart);
  return panels;
}

double roundedUp(double pixels) { return std::ceil(std::exp2(std::ceil(3 * std::log2(std::max(pixels, 64.0))) / 3)); }

}  // namespace

Layout layOut(const QRectF& area, double ratio, std::string_view view, int runs) {
  static const std::map<std::string_view, Space> single{
      {"graph", onGraph}, {"map", onMap}, {"subgradients", inGradientSpace}, {"charts", onChart}};
  const auto only = single.find(view);
  const double size =
      std::min(std::sqrt(area.width() * area.height() / (1280 * 720)), std::min(area.width(), area.height()) / 600);
  // Small pictures get relatively larger text, so that it stays legible.
  const double unit = (size < 1 ? std::pow(size, 0.75) : size) * (only == single.end() ? 1 : 1.15);
  const QRectF inner = area.adjusted(18 * unit, 8 * unit, -14 * unit, -8 * unit);
  const bool wide = inner.width() > 760 * unit;

  Layout layout{unit, QRectF(inner.topLeft(), QSizeF(inner.width(), 80 * unit))};
  if (runs > 0 && wide) {
    layout.legend = partOf(layout.heading, 0.6, 0, 1, 1);
    layout.heading.setRight(layout.legend.left());
  } else {
    layout.legend = QRectF(layout.heading.bottomLeft(), QSizeF(inner.width(), std::min(runs, 4) * 20 * unit));
  }
  const QRectF body(QPointF(inner.left(), layout.legend.bottom()), inner.bottomRight());
  layout.panels = only == single.end() ? allPanels(body, runs > 0) : std::map<Space, QRectF>{{only->second, body}};
  layout.heading = onPixels(layout.heading, ratio);
  layout.legend = onPixels(layout.legend, ratio);
  for (auto& [space, panel] : layout.panels) panel = onPixels(panel, ratio);
  return layout;
}

QRectF insideAxes(const QRectF& area, double unit) {
  const QRectF plot = area.adjusted(50 * unit, 26 * unit, -26 * unit, -26 * unit);
  return {plot.topLeft(), plot.size().expandedTo({1, 1})};
}

QRectF mapPlot(const QRectF& area, const Box& box, double unit) {
  const QRectF room = insideAxes(area.adjusted(0, 0, -58 * unit, 0), unit);
  const std::optional<double> aspect = trueAspect(box);
  if (!aspect) return room;
  // Rounding errors in a panned box must not make the plot tremble.
  QRectF plot({}, QSizeF(std::round(*aspect * 1e4), 1e4).scaled(room.size(), Qt::KeepAspectRatio));
  plot.moveCenter(room.center());
  return plot;
}

Projection graphProjection(const QRectF& area, const Box& box, const Range& heights, const Camera& camera,
                           double unit) {
  const double azimuth = qDegreesToRadians(camera.azimuth);
  const double elevation = qDegreesToRadians(camera.elevation);
  const double aspect = trueAspect(box).value_or(1);
  const Vec half(std::min(aspect, 1.0), std::min(1 / aspect, 1.0), halfHeight);
  const double radius = half.head<2>().norm();
  const QRectF room = area.adjusted(58 * unit, 4 * unit, -26 * unit, -22 * unit);
  const double tall = radius * std::abs(std::sin(elevation)) + halfHeight * std::abs(std::cos(elevation));
  const double scale = camera.zoom * std::max(std::min(room.width() / radius, room.height() / tall) / 2, 1.0);

  Mat turn;
  turn.row(0) = Vec(-std::sin(azimuth), std::cos(azimuth), 0);
  turn.row(1) =
      Vec(std::sin(elevation) * std::cos(azimuth), std::sin(elevation) * std::sin(azimuth), -std::cos(elevation));
  turn.row(2) =
      Vec(std::cos(elevation) * std::cos(azimuth), std::cos(elevation) * std::sin(azimuth), std::sin(elevation));
  return {.bounds = {Vec(box.lo.x(), box.lo.y(), heights.lo), Vec(box.hi.x(), box.hi.y(), heights.hi)},
          .origin = Vec(room.center().x(), room.center().y(), 0),
          .axes = scale * turn * half.asDiagonal(),
          .flat = false};
}

Detail detailFor(const Scene& scene, const QSizeF& size, double ratio) {
  const Layout layout = layOut({{}, size}, ratio, scene.view, static_cast<int>(scene.runs.size()));
  Detail detail{0, 0};
  if (const auto graph = layout.panels.find(onGraph); graph != layout.panels.end()) {
    // The graph is largest from some elevation, and the mesh has to serve them all.
    for (int elevation = 0; elevation <= 90; elevation += 15) {
      const Camera camera{0, static_cast<double>(elevation), scene.camera.zoom};
      const Mat axes = graphProjection(graph->second, scene.box, {}, camera, layout.unit).axes;
      detail.across = std::max({detail.across, 2 * axes.col(0).norm(), 2 * axes.col(1).norm()});
      detail.up = std::max(detail.up, 2 * std::abs(axes(1, 2)));
    }
  }
  if (const auto map = layout.panels.find(onMap); map != layout.panels.end()) {
    const QRectF plot = mapPlot(map->second, scene.box, layout.unit);
    detail.across = std::max({detail.across, plot.width(), plot.height()});
    // Contours are cut from the same surface, so they need true heights too.
    if (detail.up == 0) detail.up = halfHeight * detail.across;
  }
  return {roundedUp(detail.across * ratio), roundedUp(detail.up * ratio)};
}

}  // namespace crease
