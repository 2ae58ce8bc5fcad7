#include "views/space/graph_panel.h"

#include "views/layout.h"
#include "views/space/cage.h"

namespace crease {

std::optional<Vec> GraphPanel::pointAt(QPointF pixel) const {
  const double nearness = depth_.at(pixel);
  if (!std::isfinite(nearness)) return {};
  return stage().projection.unplace({pixel.x(), pixel.y(), nearness});
}

void GraphPanel::frame(Key& key, const Picture& picture, const Viewing& viewing) {
  const Style& style = key.stage.style;
  key.stage.plot = key.area;
  key.stage.projection = graphProjection(key.area, picture.box, picture.heights, viewing.camera, style.unit);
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
    SurfaceRenderer::Shot shot = renderer_->render(key.landscape, key.stage, key.area, !key.rough);
    painter.drawImage(key.area.topLeft(), shot.colour);
    depth_ = std::move(shot.depth);
    failure_.clear();
  } catch (const std::runtime_error& error) {
    failure_ = error.what();
  }
}

void GraphPanel::paintOver(QPainter& painter, const Key& key) {
  Cage(key.stage, key.axisNames).paintNumbers(painter);
  paintParagraph(painter, key.captions, failure_, key.stage.style.textSize(), key.stage.style.theme->warning);
}

}  // namespace crease
