#include "views/plane/line_panels.h"

#include <algorithm>

#include "views/layout.h"
#include "views/plane/axes.h"

namespace crease {
namespace {

void frameAbove(Stage& stage, const QRectF& area, const Box& box, const Range& range) {
  stage.plot = insideAxes(area, stage.style.unit);
  stage.projection = Projection::onto(stage.plot, {Vec(box.lo.x(), 0, range.lo), Vec(box.hi.x(), 0, range.hi)}, 0, 2);
}

void paintProbeLine(QPainter& painter, const Stage& stage, const Picture& picture) {
  paintUpright(painter, stage, picture.probe.x(), translucent(stage.style.theme->clarke, 0.3));
}

/// The landscape says which slopes are worth seeing.
Range slopesOf(const Picture& picture) {
  Range slopes{-picture.gradientScale, picture.gradientScale};
  forEachMark(picture, onSlopes, [&](const Mark& mark) {
    const auto* plot = std::get_if<Plot>(&mark.shape);
    if (plot != nullptr && plot->bounds) slopes = {plot->bounds->lo.z(), plot->bounds->hi.z()};
  });
  return slopes;
}

}  // namespace

void LinePanel::frame(Key& key, const Picture& picture, const Viewing& /*viewing*/) {
  Stage& stage = key.stage;
  const auto [lo, hi] = picture.heights;
  // There is room below for supporting lines and for the marks of the map.
  frameAbove(stage, key.area, picture.box, {lo - 0.16 * (hi - lo), hi + 0.05 * (hi - lo)});
  const QRectF axis(stage.plot.left(), stage.plot.bottom() - 20 * stage.style.unit, stage.plot.width(),
                    20 * stage.style.unit);
  stage.guests = onMap;
  stage.guestProjection = Projection::onto(axis, picture.box.grown(Vec::UnitY()));
  key.axisNames = domainNames(picture);
}

void LinePanel::paintUnder(QPainter& painter, const Key& key) {
  const Axes axes(key.stage, key.axisNames[0], "f");
  axes.paintGrid(painter);
  axes.paintFrame(painter, key.area, "");
}

void LinePanel::paintBetween(QPainter& painter, const Picture& picture, const Playhead& /*playhead*/) {
  paintProbeLine(painter, stage(), picture);
}

void SlopesPanel::frame(Key& key, const Picture& picture, const Viewing& /*viewing*/) {
  Stage& stage = key.stage;
  const Range usual = slopesOf(picture);
  const Box sets = atProbe_.of(picture, {.space = inGradientSpace});
  const Box others = elsewhere_.of(picture, {.space = onSlopes});
  // It grows for what layers draw, but not so far as to flatten the graph.
  const double half = (usual.hi - usual.lo) / 2;
  const auto reach = [&](double needed) { return needed > 5 * half ? half : grownInSteps(half, needed); };
  const double middle = usual.lo + half;
  const Range range{middle - std::max(reach(middle - sets.lo.x()), reach(middle - others.lo.z())),
                    middle + std::max(reach(sets.hi.x() - middle), reach(others.hi.z() - middle))};
  frameAbove(stage, key.area, picture.box, range);

  stage.guests = inGradientSpace;
  const double probe = stage.projection.pixel(Vec(picture.probe.x(), 0, middle)).x();
  stage.guestProjection = Projection::onto({probe - 1, stage.plot.top(), 2, stage.plot.height()},
                                           {Vec(range.lo, -1, 0), Vec(range.hi, 1, 0)}, 1, 0);
  if (!stage.projection.shows(Vec(picture.probe.x(), 0, middle))) stage.guests = 0;
  key.axisNames = domainNames(picture);
}

void SlopesPanel::paintUnder(QPainter& painter, const Key& key) {
  const Axes axes(key.stage, key.axisNames[0], "∂f");
  axes.paintGrid(painter);
  axes.paintFrame(painter, key.area, "Subgradients at each point");
}

void SlopesPanel::paintBetween(QPainter& painter, const Picture& picture, const Playhead& /*playhead*/) {
  paintProbeLine(painter, stage(), picture);
}

}  // namespace crease
