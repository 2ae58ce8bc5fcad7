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

/// How many lanes there are on each side of the probe, and their width in the pixels of a slide.
constexpr double lanes = 4;
constexpr double laneWidth = 11;

/// The roles of the segments that stand beside the Clarke set, which they would otherwise cover. What is dragged stays.
std::vector<double> rolesInLanes(const Picture& picture) {
  std::vector<double> roles;
  std::vector<double> staying{static_cast<double>(Role::Clarke)};
  forEachMark(picture, inGradientSpace, [&](const Mark& mark) {
    const auto role = static_cast<double>(mark.role);
    if (std::holds_alternative<Handle>(mark.shape)) staying.push_back(role);
    const auto* set = std::get_if<ConvexSet>(&mark.shape);
    if (set != nullptr && set->vertices.size() > 1 && std::ranges::count(roles, role) == 0) roles.push_back(role);
  });
  std::erase_if(roles, [&](double role) { return std::ranges::count(staying, role) > 0; });
  return roles;
}

void putInLane(Shape& shape, double lane) {
  const auto move = [lane](std::vector<Vec>& points) {
    for (Vec& point : points) point.y() = lane;
  };
  if (auto* set = std::get_if<ConvexSet>(&shape)) move(set->vertices);
  if (auto* dots = std::get_if<Dots>(&shape)) move(dots->points);
  if (auto* label = std::get_if<Label>(&shape)) label->at.y() = lane;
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
  const double side = lanes * laneWidth * stage.style.unit;
  stage.guestProjection = Projection::onto({probe - side, stage.plot.top(), 2 * side, stage.plot.height()},
                                           {Vec(range.lo, -lanes, 0), Vec(range.hi, lanes, 0)}, 1, 0);
  key.state = rolesInLanes(picture);
  if (!stage.projection.shows(Vec(picture.probe.x(), 0, middle))) stage.guests = 0;
  key.axisNames = domainNames(picture);
}

Layer SlopesPanel::adapted(const Layer& layer) const {
  const std::vector<double>& roles = key().state;
  if (roles.empty() || std::ranges::none_of(*layer, [this](const Mark& mark) { return stage().isGuest(mark); }))
    return layer;
  std::vector<Mark> marks = *layer;
  for (Mark& mark : marks) {
    const auto rank = std::ranges::find(roles, static_cast<double>(mark.role)) - roles.begin();
    const auto distance = rank / 2 + 1;
    if (stage().isGuest(mark) && rank < std::ssize(roles))
      putInLane(mark.shape, static_cast<double>(rank % 2 == 0 ? distance : -distance));
  }
  return std::make_shared<const std::vector<Mark>>(std::move(marks));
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
