#include "views/space/space_panel.h"

#include <algorithm>

#include "views/layout.h"
#include "views/space/cage.h"
#include "views/space/level_glass.h"

namespace crease {
namespace {

/// Half the height of the cage, whose longer side goes from -1 to 1. The scales are equal unless the box is very
/// oblong.
double halfHeightOf(const Box& box) {
  const double half = box.size().z() / box.size().head<2>().maxCoeff();
  return half >= 0.25 && half <= 4 ? half : 1;
}

/// What tells how far away a mark is: a track's shadow on the floor, and the line from a handle down to the floor.
void addDepthCues(const Mark& mark, double floor, std::vector<Mark>& cues) {
  const auto add = [&](Shape shape, Stroke stroke) {
    cues.push_back({mark.id + " shadow", onGraph, mark.role, std::move(shape), mark.index, stroke, {}, mark.when});
  };
  if (const auto* track = std::get_if<Track>(&mark.shape); track != nullptr && mark.role == Role::Run) {
    Track shadow{track->points, track->times, {}, track->stepped};
    for (Vec& point : shadow.points) point.z() = floor;
    add(std::move(shadow), Stroke::Faint);
  } else if (const auto* handle = std::get_if<Handle>(&mark.shape)) {
    const Vec foot(handle->at.x(), handle->at.y(), floor);
    add(Curves{{{handle->at, foot}}}, Stroke::Faint);
    add(Dots{{foot}}, Stroke::Faint);
  }
}

/// Whether a layer draws in the domain. Runs and handles do not count, since nothing can bury them.
bool hasDrawing(const Picture& picture) {
  const auto draws = [](const Mark& mark) {
    const Shape& shape = mark.shape;
    return (mark.spaces & inDomain) != 0 && !std::holds_alternative<Track>(shape) &&
           !std::holds_alternative<Handle>(shape) && !std::holds_alternative<Caption>(shape);
  };
  return std::ranges::any_of(picture.overlays,
                             [&](const Layer& layer) { return layer && std::ranges::any_of(*layer, draws); });
}

}  // namespace

std::optional<Vec> SpacePanel::pointAt(QPointF pixel) const {
  return stage().projection.unplace({pixel.x(), pixel.y(), stage().projection.place(probe_).z()});
}

void SpacePanel::frame(Key& key, const Picture& picture, const Viewing& viewing) {
  const Box& box = picture.box;
  key.stage.plot = key.area;
  key.stage.projection = graphProjection(key.area, box, {box.lo.z(), box.hi.z()}, cameraInSpace(viewing.camera),
                                         key.stage.style.unit, halfHeightOf(box));
  key.axisNames = domainNames(picture);
  key.rough = moving_ = viewing.moving;
  key.state = {hasDrawing(picture) ? 1.0 : 0.0};
  probe_ = picture.probe;
}

void SpacePanel::paintUnder(QPainter& painter, const Key& key) {
  Cage(key.stage, key.axisNames).paintWalls(painter);
  if (!key.landscape) return;
  Veil veil(key.stage.projection);
  Glazier glazier(veil, key.stage.projection);
  addLandscape(glazier, *surfacesOf(key), key.stage, key.state.front() != 0);
  painter.drawImage(key.area.topLeft(), std::move(veil).paint(key.area, key.stage.style.ratio, !key.rough, {}));
}

void SpacePanel::paintOver(QPainter& painter, const Key& key) {
  Cage(key.stage, key.axisNames).paintNumbers(painter);
  if (key.landscape) paintLevelKey(painter, *key.landscape, key.area, key.stage.style);
}

Layer SpacePanel::adapted(const Layer& layer) const {
  std::vector<Mark> marks;
  if (layer == key().landscape) {
    std::ranges::copy_if(*layer, std::back_inserter(marks), [](const Mark& mark) {
      return mark.role != Role::Surface && !std::holds_alternative<Mesh>(mark.shape);
    });
  } else {
    Layer plain = GlassPanel::adapted(layer);
    for (const Mark& mark : *plain) {
      if (holds(mark)) addDepthCues(mark, stage().projection.bounds.lo.z(), marks);
    }
    if (marks.empty()) return plain;
    std::ranges::copy_if(*plain, std::back_inserter(marks), [this](const Mark& mark) { return holds(mark); });
  }
  return std::make_shared<const std::vector<Mark>>(std::move(marks));
}

void SpacePanel::addOwn(Glazier& glazier, const Picture& picture) const {
  if (picture.landscape)
    addSlice(glazier, *picture.landscape, stage(), picture.sliceAxis, picture.probe[picture.sliceAxis]);
}

}  // namespace crease
