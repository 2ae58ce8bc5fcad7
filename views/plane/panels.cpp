#include "views/plane/panels.h"

#include <algorithm>

#include "engine/basics/text.h"
#include "views/layout.h"
#include "views/plane/axes.h"

namespace crease {

void MapPanel::frame(Key& key, const Picture& picture, const Viewing& /*viewing*/) {
  const int depth = picture.dimension == 3 ? picture.sliceAxis : 2;
  const int across = depth == 0 ? 1 : 0;
  const int up = depth == 2 ? 1 : 2;
  Box box = picture.box;
  box.lo[depth] = box.hi[depth] = picture.probe[depth];
  key.stage.plot = mapPlot(key.area, {Vec::Zero(), Vec(box.size()[across], box.size()[up], 0)}, key.stage.style.unit);
  key.stage.projection = Projection::onto(key.stage.plot, box, across, up);
  const std::array<std::string, 3> names = domainNames(picture);
  key.axisNames = {names[across], names[up]};
  key.title = key.stage.plot.width() > 160 * key.stage.style.unit ? "Contours and kinks" : "Contours";
  if (picture.dimension < 3) return;
  key.landscape = picture.slice;
  const std::string name = names[0] == "x" ? names[depth] : std::array{"x₁", "x₂", "x₃"}.at(depth);
  key.title = "The slice " + name + " = " + roundedText(picture.probe[depth], 4) + "; marks are projected";
}

void MapPanel::paintOver(QPainter& painter, const Key& key) {
  Axes(key.stage, key.axisNames[0], key.axisNames[1]).paintFrame(painter, key.area, key.title);
  paintColourBar(painter, key.stage, key.area);
}

void GradientPanel::frame(Key& key, const Picture& picture, const Viewing& /*viewing*/) {
  const QRectF plot = insideAxes(key.area, key.stage.style.unit);
  const Vec shape = Vec(plot.width(), plot.height(), 0) / std::min(plot.width(), plot.height());
  const Box held = extent_.of(picture, key.stage);
  const double needed = 1.15 * (-held.lo).cwiseMax(held.hi).cwiseQuotient(shape).head<2>().maxCoeff();
  const double reach = grownInSteps(std::isnormal(picture.gradientScale) ? 0.7 * picture.gradientScale : 1, needed);
  key.stage.plot = plot;
  key.stage.projection = Projection::onto(plot, {-reach * shape, reach * shape});
  key.landscape = nullptr;
  key.stage.heights = {};
  key.axisNames = {"g_{1}", "g_{2}"};
  // While a method is stepped, its own vectors are here too.
  bool atProbe = plot.width() > 200 * key.stage.style.unit;
  forEachMark(picture, [&](const Mark& mark) { atProbe = atProbe && !std::holds_alternative<Listing>(mark.shape); });
  key.title = atProbe ? "Subgradients at the probe" : "Subgradients";
}

void GradientPanel::paintUnder(QPainter& painter, const Key& key) {
  const Axes axes(key.stage, key.axisNames[0], key.axisNames[1]);
  axes.paintGrid(painter);
  axes.paintFrame(painter, key.area, key.title);
}

}  // namespace crease
