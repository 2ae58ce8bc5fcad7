#include "views/plane/plot_panel.h"

#include <algorithm>

#include "views/layout.h"
#include "views/plane/axes.h"

namespace crease {
namespace {

/// With a margin. A range that is only a number reaches `reach` to each side.
Range padded(Range values, double reach) {
  const double size = std::max(std::abs(values.lo), std::abs(values.hi));
  const double span = values.hi - values.lo;
  const double margin = span > std::max(1e-12 * size, 1e-290) ? 0.07 * span : std::max(reach, 1e-9 * size);
  return {values.lo - margin, values.hi + margin};
}

/// The range of the chart. A run that blows up leaves by the edge, unless nothing else would be left to see.
Range chartRange(Range values, const Range& heights) {
  const double span = heights.hi - heights.lo;
  const Range near{std::max(values.lo, heights.lo - span), std::min(values.hi, heights.hi + span)};
  return padded(values.hi - values.lo > 20 * span && near.lo < near.hi ? near : values, span / 2);
}

/// Rounded outwards, so that small changes in the marks leave the axis still.
Range steadied(Range range) {
  const double step = std::exp2(std::floor(std::log2((range.hi - range.lo) / 12)));
  return {step * std::floor(range.lo / step), step * std::ceil(range.hi / step)};
}

/// Grown along one axis until a unit is as long on both.
Box withEqualScales(const Box& box, const QRectF& plot) {
  const double perPixel = std::max(box.size().x() / plot.width(), box.size().y() / plot.height());
  const Vec half = perPixel / 2 * Vec(plot.width(), plot.height(), 0);
  return {box.centre() - half, box.centre() + half};
}

}  // namespace

PlotPanel::PlotPanel(Space space) : Panel(space), plot_{.title = "Value along each run", .up = "f", .timed = true} {}

void PlotPanel::open(const std::string& name, const Plot& plot) {
  name_ = name;
  plot_ = plot;
}

Range PlotPanel::rangeAlong(int axis, Range held, const Picture& picture) const {
  const bool logarithmic = axis == 0 ? plot_.logAcross : plot_.logUp;
  if (axis == 0 && plot_.timed)
    return {0, logarithmic ? std::log10(std::max(picture.length, 2.0)) : std::max(picture.length, 1.0)};
  if (plot_.bounds) {
    Range given{plot_.bounds->lo[axis], plot_.bounds->hi[axis]};
    if (logarithmic) given = {std::log10(given.lo), std::log10(given.hi)};
    if (std::isnormal(given.hi - given.lo) && given.lo < given.hi) return given;
  }
  if (space() == onChart) return held.lo <= held.hi ? chartRange(held, picture.heights) : picture.heights;
  if (held.lo > held.hi) return {-1, 1};
  return steadied(padded(held, logarithmic || !std::isnormal(held.lo) ? 1 : std::abs(held.lo) / 2));
}

void PlotPanel::frame(Key& key, const Picture& picture, const Viewing& /*viewing*/) {
  Stage& stage = key.stage;
  stage.name = name_;
  stage.timed = plot_.timed;
  stage.plot = insideAxes(key.area, stage.style.unit);
  const std::array logarithmic{plot_.logAcross, plot_.logUp, false};
  stage.projection.logarithmic = logarithmic;
  const Box held = extent_.of(picture, stage);
  const Range across = rangeAlong(0, {held.lo.x(), held.hi.x()}, picture);
  const Range up = rangeAlong(1, {held.lo.y(), held.hi.y()}, picture);
  const Box box{Vec(across.lo, up.lo, 0), Vec(across.hi, up.hi, 0)};
  stage.projection = Projection::onto(stage.plot, plot_.square ? withEqualScales(box, stage.plot) : box);
  stage.projection.logarithmic = logarithmic;

  const std::string pace = picture.timePerStep > 0 ? picture.pace : "k";
  key.axisNames = {plot_.timed ? pace : plot_.across, plot_.up};
  key.title = plot_.title;
  key.timePerStep = plot_.timed ? picture.timePerStep : 0;
  key.empty = space() == onChart && held.lo.y() > held.hi.y() && picture.legend.empty();
  key.landscape = nullptr;
}

void PlotPanel::paintUnder(QPainter& painter, const Key& key) {
  Stage numbered = key.stage;
  Box& bounds = numbered.projection.bounds;
  if (key.timePerStep > 0) {
    for (double* end : {&bounds.lo.x(), &bounds.hi.x()})
      *end = plot_.logAcross ? *end + std::log10(key.timePerStep) : *end * key.timePerStep;
  }
  const Axes axes(numbered, key.axisNames[0], key.axisNames[1], key.stage.timed && key.timePerStep == 0);
  if (!key.empty) {
    axes.paintGrid(painter);
  } else {
    painter.setFont(interfaceFont(1.2 * key.stage.style.textSize()));
    painter.setPen(key.stage.style.theme->muted);
    painter.drawText(key.stage.plot, Qt::AlignCenter | Qt::TextWordWrap,
                     "Add a run to see how the value falls along it.");
  }
  axes.paintFrame(painter, key.area, key.title);
}

void PlotPanel::paintBetween(QPainter& painter, const Picture& picture, const Playhead& playhead) {
  if (plot_.timed && playhead.position() < picture.length)
    paintUpright(painter, stage(), playhead.position(), stage().style.theme->muted);
}

}  // namespace crease
