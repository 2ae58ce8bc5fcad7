#include "views/space/graph_panel.h"

#include "engine/layers/second_graph.h"
#include "views/layout.h"
#include "views/space/cage.h"

namespace crease {
namespace {

/// It depends on which surfaces there are and not on where they lie, so the graph holds still while one is dragged.
Range heightsShown(const Picture& picture) {
  Range shown = picture.heights;
  forEachMark(picture, onGraph, [&](const Mark& mark) {
    if (std::holds_alternative<Mesh>(mark.shape))
      shown.lo = std::min(shown.lo, heightsWith(mark.role, picture.heights).lo);
  });
  return shown;
}

/// The same view of the heights of f alone, which its colours span and at which it is cut off.
Stage withoutRoomBelow(Stage stage) {
  Projection& projection = stage.projection;
  const double share = (stage.heights.hi - stage.heights.lo) / projection.bounds.size().z();
  projection.origin += (1 - share) * projection.axes.col(2);
  projection.axes.col(2) *= share;
  projection.bounds.lo.z() = stage.heights.lo;
  return stage;
}

}  // namespace

std::optional<Vec> GraphPanel::pointAt(QPointF pixel) const {
  const double nearness = depth_.at(pixel);
  if (!std::isfinite(nearness)) return {};
  return stage().projection.unplace({pixel.x(), pixel.y(), nearness});
}

void GraphPanel::frame(Key& key, const Picture& picture, const Viewing& viewing) {
  const Style& style = key.stage.style;
  key.stage.plot = key.area;
  key.stage.projection = graphProjection(key.area, picture.box, heightsShown(picture), viewing.camera, style.unit);
  key.axisNames = domainNames(picture);
  key.captions = QRectF(key.area.topLeft(), QSizeF(key.area.width(), 4 * style.lineHeight()));
  key.rough = moving_ = viewing.moving;
}

void GraphPanel::paintUnder(QPainter& painter, const Key& key) {
  Cage(key.stage, key.axisNames).paintWalls(painter);
  depth_ = {};
  // OpenGL that was missing once is not looked for again.
  if (!key.landscape || (!renderer_ && !failure_.empty())) return;
  try {
    if (!renderer_) renderer_.emplace();
    SurfaceRenderer::Shot shot = renderer_->render(surfacesOf(key), withoutRoomBelow(key.stage), key.area, !key.rough);
    painter.drawImage(key.area.topLeft(), shot.colour);
    depth_ = std::move(shot.depth);
    failure_.clear();
  } catch (const std::runtime_error& error) {
    failure_ = error.what();
  }
}

/// The landscape's lines end where its surface does, so `paintOver` draws them.
Layer GraphPanel::adapted(const Layer& layer) const {
  return layer == key().landscape ? nullptr : GlassPanel::adapted(layer);
}

void GraphPanel::paintOver(QPainter& painter, const Key& key) {
  TracedLayer landscape{key.landscape};
  Stage own = withoutRoomBelow(key.stage);
  own.rough = key.rough;
  MarkPainter(painter, own, depth_, {}).paint({&landscape, 1});
  Cage(key.stage, key.axisNames).paintNumbers(painter);
  paintParagraph(painter, key.captions, failure_, key.stage.style.textSize(), key.stage.style.theme->warning);
}

}  // namespace crease
