#pragma once

#include <QPainter>
#include <string_view>
#include <vector>

#include "views/text/glyphs.h"

namespace crease {

/// Mathematics and plain words that flow from line to line.
class Paragraph {
 public:
  /// Lines are `leading` apart, or more where they are tall.
  explicit Paragraph(double leading) : leading_(leading) {}

  void addMath(std::string_view tex, double size, const QColor& colour);
  void addText(std::string_view text, double size, const QColor& colour);
  void addGap(double width);

  /// On one line.
  [[nodiscard]] double width() const;
  [[nodiscard]] double height(double width) const;
  void paint(QPainter& painter, QPointF topLeft, double width) const;

 private:
  struct Word {
    Glyphs math;  ///< For plain text, only its extent.
    QString text;
    double size = 0;
    QColor colour;
    [[nodiscard]] double width() const { return math.width * size; }
  };
  struct Line {
    size_t first = 0;
    size_t end = 0;
    double indent = 0;
    double ascent = 0;
    double descent = 0;
  };

  [[nodiscard]] std::vector<Line> lines(double width) const;

  double leading_;
  std::vector<Word> words_;
};

}  // namespace crease
