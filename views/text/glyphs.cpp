#include "views/text/glyphs.h"

#include <QFontMetricsF>
#include <QTransform>
#include <map>

namespace crease {
namespace {

constexpr double axisHeight = 0.255;
constexpr double ruleWidth = 0.052;

Glyphs rule(const QRectF& rectangle) {
  Glyphs result{.width = rectangle.right(), .ascent = -rectangle.top(), .descent = rectangle.bottom()};
  result.outline.addRect(rectangle);
  return result;
}

Glyphs fromFont(char32_t letter, bool italic) {
  constexpr double em = 256;
  QFont font(QStringList{"STIXGeneral", "STIX", "DejaVu Serif"});
  font.setPixelSize(static_cast<int>(em));
  font.setItalic(italic);
  font.setHintingPreference(QFont::PreferNoHinting);
  const QString text = QString::fromUcs4(&letter, 1);
  QPainterPath path;
  path.addText(0, 0, font, text);
  path = QTransform::fromScale(1 / em, 1 / em).map(path);
  const QRectF ink = path.boundingRect();
  // An italic f leans out of its cell on both sides.
  const double shift = std::max(-ink.left(), 0.0) * 0.7;
  const double advance = std::max(QFontMetricsF(font).horizontalAdvance(text) / em, ink.right());
  return {path.translated(shift, 0), advance + shift, std::max(-ink.top(), 0.0), std::max(ink.bottom(), 0.0)};
}

}  // namespace

void Glyphs::place(const Glyphs& other, QPointF at, double scale) {
  outline.setFillRule(Qt::WindingFill);
  outline.addPath(QTransform(scale, 0, 0, scale, at.x(), at.y()).map(other.outline));
  width = std::max(width, at.x() + other.width * scale);
  ascent = std::max(ascent, other.ascent * scale - at.y());
  descent = std::max(descent, other.descent * scale + at.y());
}

Glyphs glyph(char32_t letter, bool italic) {
  static std::map<std::pair<char32_t, bool>, Glyphs> known;
  const auto [entry, isNew] = known.try_emplace({letter, italic});
  if (isNew) entry->second = fromFont(letter, italic);
  return entry->second;
}

Glyphs fraction(const Glyphs& top, const Glyphs& bottom, double scale) {
  constexpr double gap = 0.13;
  constexpr double side = 0.09;
  const double span = std::max(top.width, bottom.width) * scale + 2 * side;
  Glyphs result = rule({side, -axisHeight - ruleWidth / 2, span, ruleWidth});
  result.place(top, {side + (span - top.width * scale) / 2, -axisHeight - gap - std::max(top.descent, 0.1) * scale},
               scale);
  result.place(bottom,
               {side + (span - bottom.width * scale) / 2, -axisHeight + gap + std::max(bottom.ascent, 0.6) * scale},
               scale);
  result.width += side;
  return result;
}

Glyphs radical(const Glyphs& body) {
  const double top = -std::max(body.ascent, 0.6) - 0.17;
  const double bottom = std::max(body.descent, 0.08) + 0.04;
  const double hook = bottom - 0.5;
  const double end = body.width + 0.72;
  Glyphs result{.width = end + 0.05, .ascent = -top, .descent = bottom};
  result.outline.addPolygon(QPolygonF({{0.04, hook + 0.09},
                                       {0.19, hook},
                                       {0.35, bottom - 0.14},
                                       {0.58, top},
                                       {end, top},
                                       {end, top + ruleWidth},
                                       {0.62, top + ruleWidth},
                                       {0.34, bottom},
                                       {0.31, bottom},
                                       {0.13, hook + 0.09},
                                       {0.06, hook + 0.12}}));
  result.outline.closeSubpath();
  result.place(body, {0.66, 0});
  return result;
}

Glyphs delimiter(char32_t letter, const Glyphs& body) {
  const double half = std::max({body.ascent - axisHeight, body.descent + axisHeight, 0.44}) + 0.03;
  const QRectF bar(0.11, -axisHeight - half, ruleWidth, 2 * half);
  if (letter == U'|' || letter == U'‖') {
    Glyphs result = rule(bar);
    if (letter == U'‖') result.place(rule(bar), {0.16, 0});
    result.width += bar.left();
    return result;
  }
  const Glyphs plain = glyph(letter);
  const double tall = bar.height() / std::max(plain.ascent + plain.descent, 0.5);
  const double wide = std::min(std::pow(tall, 0.35), 1.5);
  const QTransform stretch(wide, 0, 0, tall, 0, bar.top() + plain.ascent * tall);
  return {stretch.map(plain.outline), plain.width * wide, -bar.top(), bar.bottom()};
}

}  // namespace crease
