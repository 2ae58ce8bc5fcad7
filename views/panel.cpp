#include "views/panel.h"

#include <algorithm>

namespace crease {

Viewing Viewing::of(const Scene& scene, const Picture& picture) {
  return {scene.view, scene.theme, scene.camera,
          std::clamp(scene.position.value_or(picture.length), 0.0, picture.length)};
}

QImage paintedImage(const QRectF& area, const Style& style, const std::function<void(QPainter&)>& paint) {
  QImage image((area.size() * style.ratio).toSize().expandedTo({1, 1}),
               style.transparent ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32);
  image.setDevicePixelRatio(style.ratio);
  image.fill(style.transparent ? QColor(Qt::transparent) : style.theme->paper);
  QPainter painter(&image);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(-area.topLeft());
  paint(painter);
  return image;
}

void Panel::paint(QPainter& painter, const Picture& picture, const Viewing& viewing, const QRectF& area,
                  const Style& style) {
  Key key{.stage = {.space = space_, .style = style, .heights = picture.heights, .dimension = picture.dimension},
          .area = area,
          .landscape = picture.landscape};
  frame(key, picture, viewing);
  playhead_ = Playhead(picture, viewing.position);
  // A smooth image that is already there is no slower than a rough one.
  const bool rough = std::exchange(key.rough, key.rough && key_.rough);
  if (key != key_) {
    key_ = std::move(key);
    key_.rough = rough;
    overlays_.clear();
    if (!style.vector) backdrop_ = paintedImage(area, style, [this](QPainter& backdrop) { paintBackdrop(backdrop); });
  }

  painter.save();
  painter.setClipRect(area, Qt::IntersectClip);
  style.vector ? paintBackdrop(painter) : painter.drawImage(area.topLeft(), backdrop_);
  paintBetween(painter, picture, playhead_);
  std::vector<TracedLayer> older = std::exchange(overlays_, {});
  for (const Layer& layer : picture.overlays) {
    const auto kept = std::ranges::find(older, layer, &TracedLayer::source);
    overlays_.push_back(kept == older.end() ? TracedLayer{layer ? adapted(layer) : layer, layer} : std::move(*kept));
  }
  MarkPainter(painter, key_.stage, depth_, playhead_).paint(overlays_);
  painter.restore();
}

std::optional<QPointF> Panel::pixelOf(const Mark& mark, const Vec& point) const {
  const Projection& projection = stage().projectionOf(mark);
  if (!holds(mark) || !playhead_.shows(mark) || !projection.shows(point)) return {};
  return projection.pixel(point);
}

std::optional<Vec> Panel::pointAt(QPointF pixel) const { return stage().projection.unplace({pixel.x(), pixel.y(), 0}); }

std::optional<Vec> Panel::pointAt(QPointF pixel, const Mark& mark) const {
  const Projection& projection = stage().projectionOf(mark);
  if (stage().isGuest(mark)) return Vec(projection.unplace({pixel.x(), pixel.y(), 0}).x(), 0, 0);
  const auto* handle = std::get_if<Handle>(&mark.shape);
  if (projection.flat || handle == nullptr || (space_ == onGraph && stage().dimension == 2)) return pointAt(pixel);
  return projection.unplace({pixel.x(), pixel.y(), projection.place(handle->at).z()});
}

std::array<std::string, 3> Panel::domainNames(const Picture& picture) {
  const bool solid = picture.dimension == 3;
  if (picture.formula.starts_with("f\\left(x_{1}")) return {"x_{1}", "x_{2}", solid ? "x_{3}" : "f"};
  return {"x", "y", solid ? "z" : "f"};
}

void Panel::paintBackdrop(QPainter& painter) {
  paintUnder(painter, key_);
  TracedLayer landscape{key_.landscape ? adapted(key_.landscape) : nullptr};
  MarkPainter(painter, key_.stage, depth_, {}).paint({&landscape, 1});
  paintOver(painter, key_);
}

}  // namespace crease
