#pragma once

#include <QPainter>
#include <string_view>

#include "views/text/typeset.h"

// Putting mathematics and plain text on a painter.
namespace crease {

/// Mathematics at a size.
class MathText {
 public:
  MathText(std::string_view tex, double size) : glyphs_(typeset(tex)), size_(size) {}

  /// It is at least as tall as a digit and a descender, so that neighbours share a baseline.
  [[nodiscard]] QSizeF size() const { return QSizeF(glyphs_.width, ascent() + descent()) * size_; }

  /// The rectangle that it fills when it stands off `point` in `direction`, or is centred there for no direction.
  [[nodiscard]] QRectF beside(QPointF point, QPointF direction) const;

  /// Paints it with a rim of `halo`, if that is a colour.
  void paint(QPainter& painter, QPointF topLeft, const QColor& colour, const QColor& halo = {}) const;

  /// Paints it at the left of `room`, shrunk and then elided to fit. Returns the width used.
  double paintWithin(QPainter& painter, const QRectF& room, const QColor& colour) const;

 private:
  [[nodiscard]] double ascent() const { return std::max(glyphs_.ascent, 0.74); }
  [[nodiscard]] double descent() const { return std::max(glyphs_.descent, 0.24); }

  Glyphs glyphs_;
  double size_;
};

/// The start of the text, on one line: as much as could ever be shown.
QString oneLine(std::string_view text);

double textWidth(std::string_view text, const QFont& font);

/// Paints text as it is, on one line at the left of `room` and elided to fit. Returns the width used.
double paintText(QPainter& painter, const QRectF& room, std::string_view text, const QFont& font, const QColor& colour);

/// Paints text as it is from the top left of `room`, wrapped, and smaller than `size` if it would not fit.
void paintParagraph(QPainter& painter, const QRectF& room, std::string_view text, double size, const QColor& colour);

}  // namespace crease
