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

Glyphs glyph(char32_t letter, bool italic = false);
Glyphs fraction(const Glyphs& top, const Glyphs& bottom, double scale);
Glyphs radical(const Glyphs& body);
/// The delimiter, stretched to the height of `body`.
Glyphs delimiter(char32_t letter, const Glyphs& body);

}  // namespace crease
