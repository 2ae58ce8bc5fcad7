#include <algorithm>

#include "views/notes.h"
#include "views/text/lettering.h"

namespace crease {
namespace {

/// The lines of a listing, measured at their full size.
class Code {
 public:
  Code(const Listing& listing, const Style& style) : style_(style) {
    for (const std::string& line : listing.lines) {
      const size_t spaces = std::min(line.find_first_not_of(' '), line.size());
      indents_.push_back((24 + 9 * static_cast<double>(std::min<size_t>(spaces, 12))) * style.unit);
      lines_.emplace_back(25 * style.unit).addMath(line.substr(spaces), style.mathSize(), style.theme->ink);
    }
  }

  /// Where that line begins, or for one beyond the last, the height of them all.
  [[nodiscard]] double top(size_t line, double width) const {
    double sum = 0;
    for (size_t index = 0; index < std::min(line, lines_.size()); ++index) sum += heightOf(index, width);
    return sum;
  }

  /// Slightly smaller type is better than a broken line.
  [[nodiscard]] double scaleFor(const QSizeF& room) const {
    double widest = 1;
    for (size_t index = 0; index < lines_.size(); ++index)
      widest = std::max(widest, indents_[index] + lines_[index].width());
    double scale = std::clamp(room.width() / (widest + 1), 0.8, 1.0);
    while (scale > 0.68 && scale * top(lines_.size(), room.width() / scale) > room.height()) scale -= 0.03;
    return scale;
  }

  void paint(QPainter& painter, double width, int lit, const QColor& colour) const {
    const double unit = style_.unit;
    QRectF row(0, 0, width, 0);
    for (size_t index = 0; index < lines_.size(); ++index) {
      row = QRectF(0, row.bottom(), width, heightOf(index, width));
      if (std::cmp_equal(index, lit)) {
        painter.fillRect(row.adjusted(-5 * unit, 0, 5 * unit, 0), translucent(colour, 0.17));
        painter.fillRect(QRectF(-5 * unit, row.top(), 3 * unit, row.height()), colour);
      }
      paintText(painter, {3 * unit, row.top(), 20 * unit, 26 * unit}, std::to_string(index + 1),
                interfaceFont(11 * unit), style_.theme->muted);
      lines_[index].paint(painter, {indents_[index], row.top()}, width - indents_[index]);
    }
  }

 private:
  [[nodiscard]] double heightOf(size_t line, double width) const {
    return lines_[line].height(width - indents_[line]) + style_.unit;
  }

  const Style& style_;
  std::vector<Paragraph> lines_;
  std::vector<double> indents_;
};

void paintNumbers(QPainter& painter, const QRectF& room, const std::string& tex, const QColor& colour,
                  const Style& style) {
  Paragraph numbers(23 * style.unit);
  numbers.addMath(tex, style.mathSize(), colour);
  double scale = 1;
  while (scale > 0.5 && scale * numbers.height(room.width() / scale) > room.height()) scale -= 0.05;
  painter.save();
  painter.translate(room.left(), room.center().y() - scale * numbers.height(room.width() / scale) / 2);
  painter.scale(scale, scale);
  numbers.paint(painter, {}, room.width() / scale);
  painter.restore();
}

}  // namespace

void paintListing(QPainter& painter, const QRectF& area, const Listing& listing, const QColor& colour,
                  const Style& style) {
  const double unit = style.unit;
  const double heading = 30 * unit;
  const double footing = 54 * unit;
  QRectF card = area.adjusted(8 * unit, 4 * unit, -2 * unit, -6 * unit);
  QRectF room = card.adjusted(12 * unit, heading, -12 * unit, -footing - 4 * unit);
  if (room.isEmpty()) return;
  const Code code(listing, style);
  const double scale = code.scaleFor(room.size());
  const double width = room.width() / scale;
  const double height = scale * code.top(listing.lines.size(), width);
  room.setHeight(std::min(room.height(), height));
  card.setBottom(room.bottom() + footing + 4 * unit);

  painter.setPen(QPen(style.theme->grid, unit));
  painter.setBrush(style.theme->panel);
  painter.drawRoundedRect(card, 6 * unit, 6 * unit);
  const QRectF foot(room.left(), card.bottom() - footing, room.width(), footing);
  painter.drawLine(foot.topLeft(), foot.topRight());
  paintText(painter, {room.left(), card.top(), room.width(), heading}, listing.title,
            interfaceFont(style.textSize(), QFont::DemiBold), style.theme->ink);
  paintNumbers(painter, foot.adjusted(0, 3 * unit, 0, -3 * unit), listing.numbers, colour, style);

  // A listing that is still too long scrolls to its lit line.
  const double lit = scale * code.top(std::max(listing.lit, 0), width);
  const double scrolled = std::clamp(lit - 0.4 * room.height(), 0.0, height - room.height());
  painter.save();
  painter.setClipRect(room.adjusted(-6 * unit, 0, 6 * unit, 0), Qt::IntersectClip);
  painter.translate(room.left(), room.top() - scrolled);
  painter.scale(scale, scale);
  code.paint(painter, width, listing.lit, colour);
  painter.restore();
}

}  // namespace crease
