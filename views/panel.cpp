#include "views/panel.h"

#include <algorithm>

namespace crease {

Viewing Viewing::of(const Scene& scene, const Picture& picture) {
  return {scene.view, scene.theme, scene.camera,
          std::clamp(scene.position.value_or(picture.length), 0.0, picture.length)};
}

QImage paintedImage(const QRectF& area, const Style& style, const std::function<void(QPainter&)>& paint) {
  QImage image((area.size() * style.ratio).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
  image.setDevicePixelRatio(style.ratio);
  image.fill(style.theme->paper);
  QPainter painter(&image);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(-area.topLeft());
  paint(painter);
  return image;
}

void forEachMark(const Picture& picture, Space space, const std::function<void(const Mark&)>& visit) {
  std::vector<Layer> layers = picture.overlays;
  layers.insert(layers.begin(), picture.landscape);
  std::erase(layers, nullptr);
  for (const Layer& layer : layers) {
    for (const Mark& mark : *layer) {
      if ((mark.spaces & space) != 0) visit(mark);
    }
  }
}

void Panel::paint(QPainter& painter, const Picture& picture, const Viewing& viewing, const QRectF& area,
                  const Style& style) {
  Key key{.stage = {.space = space_, .style = style, .heights = picture.heights},
          .area = area,
          .landscape = picture.landscape};
  frame(key, picture, viewing);
  // A smooth image that is already there is no slower than a rough one.
  const bool rough = std::exchange(key.rough, key.rough && key_.rough);
  if (key != key_) {
    key_ = std::move(key);
    key_.rough = rough;
    overlays_.clear();
    backdrop_ = paintedImage(area, style, [this](QPainter& backdrop) { paintBackdrop(backdrop); });
  }
  painter.drawImage(area.topLeft(), backdrop_);

  painter.save();
  painter.setClipRect(area, Qt::IntersectClip);
  MarkPainter marks(painter, key_.stage, depth_, viewing.position);
  std::vector<TracedLayer> older = std::exchange(overlays_, {});
  overlays_.reserve(picture.overlays.size());
  for (const Layer& layer : picture.overlays) {
    const auto kept = std::ranges::find(older, layer, &TracedLayer::layer);
    marks.paint(overlays_.emplace_back(kept == older.end() ? TracedLayer{layer} : std::move(*kept)));
  }
  marks.finish();
  paintCaptions(painter, picture);
  painter.restore();
}

std::optional<Vec> Panel::pointAt(QPointF pixel) const { return stage().projection.unplace({pixel.x(), pixel.y(), 0}); }

std::array<std::string, 3> Panel::domainNames(const Picture& picture) {
  if (picture.formula.starts_with("f\\left(x_{1}")) return {"x_{1}", "x_{2}", "f"};
  return {"x", "y", "f"};
}

void Panel::paintBackdrop(QPainter& painter) {
  paintUnder(painter, key_);
  TracedLayer landscape{key_.landscape};
  MarkPainter marks(painter, key_.stage, depth_, 0);
  marks.paint(landscape);
  marks.finish();
  paintOver(painter, key_);
}

/// One caption to a line, and the lines close up when there are more than fit. Prose that is alone may take them all.
void Panel::paintCaptions(QPainter& painter, const Picture& picture) const {
  std::vector<const Mark*> captions;
  forEachMark(picture, space_, [&](const Mark& mark) {
    if (std::holds_alternative<Caption>(mark.shape)) captions.push_back(&mark);
  });
  const Style& style = stage().style;
  QRectF line = key_.captions;
  line.setHeight(std::min(style.lineHeight(), line.height() / std::max<double>(captions.size(), 1)));
  const QFont font = interfaceFont(std::min(style.textSize(), 0.75 * line.height()));
  for (const Mark* mark : captions) {
    const auto& caption = std::get<Caption>(mark->shape);
    if (caption.tex.empty() && captions.size() == 1) {
      paintParagraph(painter, key_.captions, caption.text, style.textSize(), style.theme->muted);
      return;
    }
    const double used = MathText(caption.tex, style.mathSize()).paintWithin(painter, line, style.look(*mark).colour);
    paintText(painter, line.adjusted(used > 0 ? used + 9 * style.unit : 0, 0, 0, 0), caption.text, font,
              style.theme->muted);
    line.translate(0, line.height());
  }
}

}  // namespace crease
