#include "views/text/paragraph.h"

#include <algorithm>

#include "views/style.h"
#include "views/text/lettering.h"

namespace crease {

void Paragraph::addMath(std::string_view tex, double size, const QColor& colour) {
  for (Glyphs& piece : typesetInPieces(tex)) words_.push_back({std::move(piece), {}, size, colour});
}

void Paragraph::addText(std::string_view text, double size, const QColor& colour) {
  const QFontMetricsF metrics(interfaceFont(size));
  for (const QString& word : oneLine(text).split(' ', Qt::SkipEmptyParts))
    words_.push_back({{.width = metrics.horizontalAdvance(word + ' ') / size}, word, size, colour});
}

void Paragraph::addGap(double width) {
  if (!words_.empty()) words_.back().math.width += width / words_.back().size;
}

double Paragraph::width() const {
  double sum = 0;
  for (const Word& word : words_) sum += word.width();
  return sum;
}

std::vector<Paragraph::Line> Paragraph::lines(double width) const {
  std::vector<Line> lines;
  double used = 0;
  for (size_t index = 0; index < words_.size(); ++index) {
    const Word& word = words_[index];
    if (lines.empty() || used + word.width() > width + 0.01) {
      used = lines.empty() ? 0 : 0.6 * leading_;
      lines.push_back({index, index, used, 0.72 * leading_, 0.28 * leading_});
    }
    used += word.width();
    Line& line = lines.back();
    line.end = index + 1;
    line.ascent = std::max(line.ascent, word.math.ascent * word.size);
    line.descent = std::max(line.descent, word.math.descent * word.size);
  }
  return lines;
}

double Paragraph::height(double width) const {
  double sum = 0;
  for (const Line& line : lines(width)) sum += line.ascent + line.descent;
  return sum;
}

void Paragraph::paint(QPainter& painter, QPointF topLeft, double width) const {
  double baseline = topLeft.y();
  for (const Line& line : lines(width)) {
    baseline += line.ascent;
    double left = topLeft.x() + line.indent;
    for (size_t index = line.first; index < line.end; ++index) {
      const Word& word = words_[index];
      const double room = std::max(width - line.indent, 1.0);
      if (word.text.isEmpty()) {
        const double size = word.size * std::min(1.0, room / std::max(word.width(), 1.0));
        painter.fillPath(QTransform(size, 0, 0, size, left, baseline).map(word.math.outline), word.colour);
      } else {
        painter.setFont(interfaceFont(word.size));
        painter.setPen(word.colour);
        painter.drawText(QPointF(left, baseline),
                         word.width() > room ? QFontMetricsF(painter.font()).elidedText(word.text, Qt::ElideRight, room)
                                             : word.text);
      }
      left += word.width();
    }
    baseline += line.descent;
  }
}

}  // namespace crease
