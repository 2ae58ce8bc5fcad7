#pragma once

#include <QPainterPath>

namespace crease {

/// Set mathematics, as outlines. Lengths are in ems, the baseline is at y = 0, and y grows downwards.
struct Glyphs {
  QPainterPath outline;
  double width = 0;
  double ascent = 0;
  double descent = 0;

  /// Adds `other`, scaled, with the start of its baseline at `at`.
  void place(const Glyphs& other, QPointF at, double scale = 1);
  void append(const Glyphs& other) { place(other, {width, 0}); }
};

Glyphs glyph(char32_t letter, bool italic = false, bool bold = false);
/// `mark` is a combining character: a hat, a tilde, a bar, one or two dots, or an arrow.
Glyphs accented(const Glyphs& body, char32_t mark);
Glyphs fraction(const Glyphs& top, const Glyphs& bottom, double scale);
Glyphs radical(const Glyphs& body);
/// The delimiter, stretched to the height of `body`.
Glyphs delimiter(char32_t letter, const Glyphs& body);

}  // namespace crease
