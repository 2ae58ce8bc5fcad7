#include "views/plane/panels.h"

#include <algorithm>

#include "views/layout.h"
#include "views/plane/axes.h"

namespace crease {
namespace {

/// The points that a panel has to hold to show the mark.
struct PointsOf {
  std::span<const Vec> operator()(const Dots& dots) const { return dots.points; }
  std::span<const Vec> operator()(const Track& track) const { return track.points; }
  std::span<const Vec> operator()(const ConvexSet& set) const { return set.vertices; }
  std::span<const Vec> operator()(const Arrow& arrow) const { return {&arrow.to, 1}; }
  std::span<const Vec> operator()(const auto& /*other*/) const { return {}; }
};

std::optional<Range> rangeOf(const Picture& picture, Space space, int axis) {
  Range range{HUGE_VAL, -HUGE_VAL};
  forEachMark(picture, space, [&](const Mark& mark) {
    for (const Vec& point : std::visit(PointsOf{}, mark.shape)) {
      if (std::abs(point[axis]) < 1e300) range = {std::min(range.lo, point[axis]), std::max(range.hi, point[axis])};
    }
  });
  return range.lo <= range.hi ? std::optional(range) : std::nullopt;
}

/// The range of the chart. A run that blows up leaves by the edge, unless nothing else would be left to see.
Range chartRange(Range values, const Range& heights) {
  const double span = heights.hi - heights.lo;
  const Range near{std::max(values.lo, heights.lo - span), std::min(values.hi, heights.hi + span)};
  if (values.hi - values.lo > 20 * span && near.lo < near.hi) values = near;
  const double size = std::max(std::abs(values.lo), std::abs(values.hi));
  const double margin =
      values.hi - values.lo > 1e-12 * size ? 0.08 * (values.hi - values.lo) : std::max(span / 2, 1e-9 * size);
  return {values.lo - margin, values.hi + margin};
}

QRectF captionsInside(const QRectF& plot, const Style& style) {
  return {plot.left() + 8 * style.unit, plot.top() + 4 * style.unit, plot.width() - 12 * style.unit,
          4 * style.lineHeight()};
}

}  // namespace

void MapPanel::frame(Key& key, const Picture& picture, const Viewing& /*viewing*/) {
  key.stage.plot = mapPlot(key.area, picture.box, key.stage.style.unit);
  key.stage.projection = Projection::onto(key.stage.plot, picture.box);
  key.axisNames = domainNames(picture);
  key.captions = captionsInside(key.stage.plot, key.stage.style);
}

void MapPanel::paintOver(QPainter& painter, const Key& key) {
  Axes(key.stage, key.axisNames[0], key.axisNames[1]).paintFrame(painter, key.area, "Contours and kinks");
  paintColourBar(painter, key.stage, key.area);
}

void GradientPanel::frame(Key& key, const Picture& picture, const Viewing& /*viewing*/) {
  const Style& style = key.stage.style;
  double captions = 0;
  forEachMark(picture, inGradientSpace,
              [&](const Mark& mark) { captions += std::holds_alternative<Caption>(mark.shape) ? 1 : 0; });
  const double captionHeight = std::min(std::max(captions, 2.0) * style.lineHeight(), 0.4 * key.area.height());
  const QRectF plot = insideAxes(key.area.adjusted(0, 0, 0, -captionHeight), style.unit);
  const Vec shape = Vec(plot.width(), plot.height(), 0) / std::min(plot.width(), plot.height());

  const double usual = std::isnormal(picture.gradientScale) ? 0.7 * picture.gradientScale : 1;
  double needed = usual;
  for (int axis = 0; axis < 2; ++axis) {
    const Range range = rangeOf(picture, inGradientSpace, axis).value_or(Range{0, 0});
    needed = std::max(needed, 1.15 * std::max(-range.lo, range.hi) / shape[axis]);
  }
  // Growing in steps keeps the axes still while the probe is dragged.
  constexpr double growth = 1.5;
  const double reach = usual * std::pow(growth, std::ceil((std::log(needed) - std::log(usual)) / std::log(growth)));

  key.stage.plot = plot;
  key.stage.projection = Projection::onto(plot, {-reach * shape, reach * shape});
  key.axisNames = {"g_{1}", "g_{2}"};
  key.captions = QRectF(QPointF(plot.left(), key.area.bottom() - captionHeight), key.area.bottomRight());
}

void GradientPanel::paintUnder(QPainter& painter, const Key& key) {
  const Axes axes(key.stage, key.axisNames[0], key.axisNames[1]);
  axes.paintGrid(painter);
  axes.paintFrame(painter, key.area, "Subgradients at the probe");
}

void ChartPanel::frame(Key& key, const Picture& picture, const Viewing& /*viewing*/) {
  if (measured_ != picture.overlays) values_ = rangeOf(picture, onChart, 1);
  measured_ = picture.overlays;
  const Range range = values_ ? chartRange(*values_, picture.heights) : picture.heights;
  key.stage.plot = insideAxes(key.area, key.stage.style.unit);
  key.stage.projection =
      Projection::onto(key.stage.plot, {Vec(0, range.lo, 0), Vec(std::max(picture.length, 1.0), range.hi, 0)});
  key.axisNames = {picture.timePerStep > 0 ? "t" : "k", "f"};
  key.timePerStep = picture.timePerStep;
  key.empty = !values_;
  key.captions = captionsInside(key.stage.plot, key.stage.style);
}

void ChartPanel::paintUnder(QPainter& painter, const Key& key) {
  Stage numbered = key.stage;
  if (key.timePerStep > 0) numbered.projection.bounds.hi.x() *= key.timePerStep;
  const Axes axes(numbered, key.axisNames[0], key.axisNames[1], key.timePerStep == 0);
  if (!key.empty) {
    axes.paintGrid(painter);
  } else {
    painter.setFont(interfaceFont(1.2 * key.stage.style.textSize()));
    painter.setPen(key.stage.style.theme->muted);
    painter.drawText(key.stage.plot, Qt::AlignCenter | Qt::TextWordWrap,
                     "Add a run to see how the value falls along it.");
  }
  axes.paintFrame(painter, key.area, "Value along each run");
}

}  // namespace crease
