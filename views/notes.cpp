#include "views/notes.h"

#include <algorithm>
#include <set>

#include "views/panel.h"

namespace crease {
namespace {

// In the pixels of a slide.
constexpr double leading = 22;
constexpr double gutter = 24;
constexpr double headroom = 6;
constexpr double widthForTwoColumns = 820;

constexpr double readableScale = 0.84;
constexpr size_t mostCaptions = 40;

Paragraph paragraphOf(const Mark& mark, const Style& style) {
  const auto& caption = std::get<Caption>(mark.shape);
  Paragraph paragraph(leading * style.unit);
  if (!caption.tex.empty() || mark.role != Role::Remark) {
    paragraph.addMath(caption.tex.empty() ? "•" : caption.tex, style.mathSize(), style.lettering(mark));
    paragraph.addGap(7 * style.unit);
  }
  paragraph.addText(caption.text, style.textSize(),
                    mark.role == Role::Warning ? style.theme->warning : style.theme->muted);
  return paragraph;
}

}  // namespace

void KeptImage::paint(QPainter& painter, const QRectF& area, const Style& style, std::vector<std::string> words,
                      const std::function<void(QPainter&)>& fill) {
  if (area.isEmpty()) return;
  if (style.vector) {
    painter.save();
    painter.setClipRect(area, Qt::IntersectClip);
    fill(painter);
    painter.restore();
    return;
  }
  if (auto key = std::tuple(area, style, std::move(words)); key != key_) {
    key_ = std::move(key);
    image_ = paintedImage(area, style, fill);
  }
  painter.drawImage(area.topLeft(), image_);
}

void Captions::set(const std::vector<const Mark*>& marks, const Style& style) {
  std::vector<const Mark*> shown;
  std::vector<std::string> words;
  std::set<std::string> said;
  for (const Mark* mark : marks) {
    const auto& [tex, text] = std::get<Caption>(mark->shape);
    std::string all = tex;
    all.append("\n").append(text).append(style.lettering(*mark).name().toStdString());
    if (shown.size() == mostCaptions || !said.insert(all).second) continue;
    shown.push_back(mark);
    words.push_back(std::move(all));
  }
  if (words == words_ && style == style_) return;
  words_ = std::move(words);
  style_ = style;
  paragraphs_.clear();
  for (const Mark* mark : shown) paragraphs_.push_back(paragraphOf(*mark, style));
}

Captions::Flow Captions::flow(double width, double scale) const {
  const bool two =
      paragraphs_.size() > 1 && width > (paragraphs_.size() > 6 ? 0.7 : 1) * widthForTwoColumns * style_.unit;
  Flow best{two ? (width / scale - gutter * style_.unit) / 2 : width / scale, paragraphs_.size()};
  for (const Paragraph& paragraph : paragraphs_) best.height += paragraph.height(best.width);
  const double total = best.height;
  double first = 0;
  for (size_t index = 0; two && index < paragraphs_.size(); ++index) {
    first += paragraphs_[index].height(best.width);
    if (const double height = std::max(first, total - first); height <= best.height + 0.01)
      best = {best.width, index + 1, height};
  }
  return best;
}

double Captions::reserve(double width, bool settled, bool spare) {
  const double unit = style_.unit;
  const double wanted =
      paragraphs_.empty() ? 0 : flow(width, 1).height + (headroom + (spare ? 0.7 * leading : 0)) * unit;
  const double least = paragraphs_.empty() ? 0 : readableScale * flow(width, readableScale).height + headroom * unit;
  if (least > reserved_ || (settled && wanted < reserved_ - 2.5 * leading * unit)) reserved_ = wanted;
  return reserved_;
}

void Captions::paint(QPainter& painter, const QRectF& area) {
  image_.paint(painter, area, style_, words_, [&](QPainter& page) {
    const QRectF room = area.adjusted(0, headroom * style_.unit, 0, 0);
    double scale = 1;
    while (scale > 0.5 && scale * flow(room.width(), scale).height > room.height() + 1) scale -= 0.04;
    const Flow columns = flow(room.width(), scale);
    page.translate(room.topLeft());
    page.scale(scale, scale);
    QPointF corner;
    for (size_t index = 0; index < paragraphs_.size(); ++index) {
      if (index == columns.split) corner = {columns.width + gutter * style_.unit, 0};
      paragraphs_[index].paint(page, corner, columns.width);
      corner.ry() += paragraphs_[index].height(columns.width);
    }
  });
}

}  // namespace crease
