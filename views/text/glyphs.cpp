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

Glyphs fromFont(char32_t letter, bool italic, bool bold) {
  constexpr double em = 256;
  QFont font(QStringList{"STIXGeneral", "STIX", "STIX Math", "DejaVu Serif"});
  font.setPixelSize(static_cast<int>(em));
  font.setItalic(italic);
  font.setBold(bold);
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

Glyphs glyph(char32_t letter, bool italic, bool bold) {
  // Even a path that is only read keeps caches, so threads share none.
  thread_local std::map<std::tuple<char32_t, bool, bool>, Glyphs> known;
  const auto [entry, isNew] = known.try_emplace({letter, italic, bold});
  if (isNew) entry->second = fromFont(letter, italic, bold);
  return entry->second;
}

Glyphs accented(const Glyphs& body, char32_t mark) {
  static const std::map<char32_t, char32_t> spacing{
      {U'\u0302', U'ˆ'}, {U'\u0303', U'˜'}, {U'\u0307', U'˙'}, {U'\u0308', U'¨'}, {U'\u20D7', U'→'}};
  const auto letter = spacing.find(mark);
  const Glyphs sign =
      letter == spacing.end() ? rule({0, 0, std::max(body.width - 0.12, 0.3), ruleWidth}) : glyph(letter->second);
  const double scale = mark == U'\u20D7' ? 0.55 : 1;
  const QRectF ink = sign.outline.boundingRect();
  // Most accented letters are italic, and lean to the right.
  const QPointF foot(body.width / 2 + 0.05, -body.ascent - 0.07);
  Glyphs result = body;
  result.place({sign.outline, 0, -ink.top(), 0}, foot - scale * QPointF(ink.center().x(), ink.bottom()), scale);
  result.width = body.width;
  return result;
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
  if (letter == U'.') return {};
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
