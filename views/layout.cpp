#include "views/layout.h"

#include <QtMath>
#include <algorithm>

#include "engine/layers/plot_names.h"
#include "views/tiling.h"

namespace crease {
namespace {

/// The width of the box's picture over its height.
std::optional<double> trueAspect(const Box& box) {
  const double aspect = box.size().x() / box.size().y();
  return aspect >= 0.25 && aspect <= 4 ? std::optional(aspect) : std::nullopt;
}

QRectF onPixels(const QRectF& area, double ratio) {
  const auto snapped = [ratio](QPointF point) { return QPointF((point * ratio).toPoint()) / ratio; };
  return {snapped(area.topLeft()), snapped(area.bottomRight())};
}

/// The plots that go across the timeline, or else the others.
void addPlots(std::vector<Tile>& tiles, Layout& layout, const Contents& contents, bool timed) {
  for (const Contents::Slot& plot : contents.plots) {
    if (plot.timed == timed) tiles.push_back({&layout.plots[plot.name], timed ? 0.8 : 1, !plot.square});
  }
}

void placeCharts(Layout& layout, const QRectF& body, const Contents& contents) {
  std::vector<Tile> tiles;
  if (contents.chart) tiles.push_back({&layout.panels[onChart]});
  addPlots(tiles, layout, contents, true);
  if (tiles.empty()) addPlots(tiles, layout, contents, false);
  if (tiles.empty()) tiles.push_back({&layout.panels[onChart]});
  for (Tile& tile : tiles) tile.weight = 1;
  tileEvenly(body, tiles);
}

void placePanels(Layout& layout, const QRectF& body, std::string_view view, const Contents& contents) {
  const bool line = contents.dimension == 1;
  const bool domain = view == "graph" || view == "map";
  const bool all = !domain && view != "subgradients";
  std::vector<Tile> tiles;
  if (all && !line) tiles = {{&layout.panels[onMap], 1.2}, {&layout.panels[inGradientSpace]}};
  if (all) addPlots(tiles, layout, contents, false);
  if (all && contents.chart) tiles.push_back({&layout.panels[onChart], 0.8, true});
  if (all) addPlots(tiles, layout, contents, true);
  for (const Contents::Slot& plot : contents.plots) {
    if (domain && goesWithDomain(plot.name)) tiles.push_back({&layout.plots[plot.name], 1, plot.timed});
  }
  // A step's gradients are better than a blank under its listing.
  if (domain && !line && tiles.empty() && contents.listingLines > 0) tiles = {{&layout.panels[inGradientSpace]}};
  std::optional<Tile> listing;
  // There is room for the title, the numbers and one line that wraps.
  if (contents.listingLines > 0)
    listing = {.place = &layout.listing, .height = (118 + 26 * contents.listingLines) * layout.unit};

  const QRectF main = tileAround(body, tiles, listing, line);
  if (line && all) {
    layout.panels[onGraph] = partOf(main, 0, 0, 1, 0.6);
    layout.panels[onSlopes] = partOf(main, 0, 0.6, 1, 1);
  } else if (view == "subgradients") {
    layout.panels[line ? onSlopes : inGradientSpace] = main;
  } else {
    layout.panels[view == "map" && !line ? onMap : onGraph] = main;
  }
}

double roundedUp(double pixels) { return std::ceil(std::exp2(std::ceil(3 * std::log2(std::max(pixels, 64.0))) / 3)); }

}  // namespace

Layout layOut(const QRectF& area, double ratio, std::string_view view, int runs, const Contents& contents) {
  const double size =
      std::min(std::sqrt(area.width() * area.height() / (1280 * 720)), std::min(area.width(), area.height()) / 600);
  // Small pictures get relatively larger text, so that it stays legible.
  const double unit = (size < 1 ? std::pow(size, 0.75) : size) * (view == "all" ? 1 : 1.15);
  const QRectF inner = area.adjusted(18 * unit, 8 * unit, -14 * unit, -8 * unit);
  const double legend = std::min(runs, 4) * 20 * unit;

  Layout layout{unit, QRectF(inner.topLeft(), QSizeF(inner.width(), (contents.titled ? 80 : 58) * unit))};
  if (runs > 0 && inner.width() > 860 * unit) {
    layout.heading.setHeight(std::max(layout.heading.height(), legend));
    layout.legend = partOf(layout.heading, 0.6, 0, 1, 1);
    layout.heading.setRight(layout.legend.left() - 20 * unit);
  } else {
    layout.legend = QRectF(layout.heading.bottomLeft(), QSizeF(inner.width(), legend));
  }
  QRectF body(QPointF(inner.left(), layout.legend.bottom()), inner.bottomRight());
  layout.captions = body;
  layout.captions.setTop(body.bottom() - std::clamp(contents.captionHeight, 0.0, std::max(0.3 * body.height(), 0.0)));
  body.setBottom(layout.captions.top());

  Contents shown = contents;
  shown.chart = contents.chart || runs > 0;
  view == "charts" ? placeCharts(layout, body, shown) : placePanels(layout, body, view, shown);
  for (QRectF* place : {&layout.heading, &layout.legend, &layout.listing, &layout.captions})
    *place = onPixels(*place, ratio);
  for (auto& [space, panel] : layout.panels) panel = onPixels(panel, ratio);
  for (auto& [name, plot] : layout.plots) plot = onPixels(plot, ratio);
  return layout;
}

QRectF insideAxes(const QRectF& area, double unit) {
  const QRectF plot = area.adjusted(50 * unit, 26 * unit, -26 * unit, -26 * unit);
  return {plot.topLeft(), plot.size().expandedTo({1, 1})};
}

QRectF mapPlot(const QRectF& area, const Box& box, double unit) {
  const bool cramped = area.width() < std::min(420 * unit, area.height() + 82 * unit);
  const QRectF room = insideAxes(area.adjusted(0, 0, cramped ? 0 : -58 * unit, 0), unit);
  const std::optional<double> aspect = trueAspect(box);
  if (!aspect) return room;
  // Rounding errors in a panned box must not make the plot tremble.
  QRectF plot({}, QSizeF(std::round(*aspect * 1e4), 1e4).scaled(room.size(), Qt::KeepAspectRatio));
  plot.moveCenter(room.center());
  return plot;
}

Projection graphProjection(const QRectF& area, const Box& box, const Range& heights, const Camera& camera, double unit,
                           double halfHeight) {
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
  const Layout layout =
      layOut({{}, size}, ratio, scene.view, static_cast<int>(scene.runs.size()), {.titled = !scene.title.empty()});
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
    if (detail.up == 0) detail.up = graphHalfHeight * detail.across;
  }
  return {roundedUp(detail.across * ratio), roundedUp(detail.up * ratio)};
}

}  // namespace crease
