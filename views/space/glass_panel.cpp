#include "views/space/glass_panel.h"

#include "views/space/drape.h"

namespace crease {
namespace {

bool isGlass(const Mark& mark, const Stage& stage) {
  if (!stage.holds(mark)) return false;
  if (const auto* set = std::get_if<ConvexSet>(&mark.shape)) return set->vertices.size() > 2;
  // Where nothing can hide a region, the mark painter's single fill is better.
  if (std::holds_alternative<Region>(mark.shape)) return stage.dimension == 2;
  return std::holds_alternative<Mesh>(mark.shape) || std::holds_alternative<Raster>(mark.shape);
}

Glass glassOf(const Mark& mark, const Style& style, double opacity) {
  QColor colour = style.look(mark).colour;
  colour.setAlpha(255);
  return {colour, opacity * (mark.stroke == Stroke::Faint ? 0.5 : 1)};
}

}  // namespace

Camera GlassPanel::cameraInSpace(Camera camera) {
  camera.elevation *= std::lerp(0.5, 1.0, std::pow(camera.elevation / 90, 4));
  return camera;
}

Layer GlassPanel::adapted(const Layer& layer) const {
  if (layer == key().landscape ||
      std::ranges::none_of(*layer, [this](const Mark& mark) { return isGlass(mark, stage()); }))
    return layer;
  std::vector<Mark> marks;
  for (const Mark& mark : *layer) {
    if (!isGlass(mark, stage())) {
      if (holds(mark)) marks.push_back(mark);
    } else if (const auto* set = std::get_if<ConvexSet>(&mark.shape)) {
      const Projection& projection = stage().projection;
      std::ranges::move(outlineMarks(mark, solids_.of(layer, *set, projection), projection), std::back_inserter(marks));
    }
  }
  return std::make_shared<const std::vector<Mark>>(std::move(marks));
}

void GlassPanel::paintBetween(QPainter& painter, const Picture& picture, const Playhead& playhead) {
  solids_.keepOnly(picture.overlays);
  Contents contents{stage(), area(), picture.landscape, space() == onGraph ? picture.slice : nullptr};
  for (const Layer& layer : picture.overlays) {
    if (!layer) continue;
    for (const Mark& mark : *layer) {
      if (isGlass(mark, stage()) && playhead.shows(mark)) contents.marks.emplace_back(layer, &mark);
    }
  }
  if (contents != contents_ || (rough_ && !moving_)) {
    contents_ = std::move(contents);
    rough_ = moving_;
    image_ = paintContents(picture);
  }
  if (!image_.isNull()) painter.drawImage(area().topLeft(), image_);
}

QImage GlassPanel::paintContents(const Picture& picture) const {
  const Style& style = stage().style;
  const bool graph = picture.dimension < 3;
  Veil veil(stage().projection);
  Glazier glazier(veil, stage().projection);
  addOwn(glazier, picture);
  std::vector<const Mark*> rasters;
  for (const auto& [layer, mark] : contents_.marks) {
    if (const auto* mesh = std::get_if<Mesh>(&mark->shape)) {
      glazier.add(*mesh, graph, glassOf(*mark, style, graph ? 0.42 : 0.24));
    } else if (const auto* set = std::get_if<ConvexSet>(&mark->shape)) {
      glazier.add(*set, solids_.of(layer, *set, stage().projection), glassOf(*mark, style, 0.3));
    } else if (const auto* region = std::get_if<Region>(&mark->shape)) {
      for (const std::vector<Vec>& polygon : region->polygons) glazier.add(polygon, glassOf(*mark, style, 0.3));
    } else {
      rasters.push_back(mark);
    }
  }
  QImage image = std::move(veil).paint(area(), style.ratio, !rough_, depth_);
  // Tints lie on the surface, so they go under all glass.
  for (auto mark = rasters.rbegin(); mark != rasters.rend(); ++mark) {
    const QImage tint = drapedImage(**mark, stage(), area(), graph ? &depth_ : nullptr);
    if (image.isNull()) {
      image = tint;
      continue;
    }
    QPainter painter(&image);
    painter.setCompositionMode(QPainter::CompositionMode_DestinationOver);
    painter.drawImage(QPointF(), tint);
  }
  return image;
}

}  // namespace crease
