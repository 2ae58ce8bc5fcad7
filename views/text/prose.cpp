#include "views/text/prose.h"

#include <QFontMetricsF>
#include <QRegularExpression>

#include "views/style.h"

namespace crease {
namespace {

constexpr size_t longestText = 20'000;
/// The mathematical face is smaller than the text's at one size.
constexpr double mathScale = 1.16;

}  // namespace

Prose::Prose(std::string_view text, double width, double size) : width_(width), size_(size) {
  text = text.substr(0, longestText);
  bool bold = false;
  while (!text.empty()) {
    const size_t next = std::min({text.find('$'), text.find("**"), text.find("\n\n"), text.size()});
    addWords(text.substr(0, next), bold);
    text.remove_prefix(next);
    const std::string_view fence = text.starts_with("$$") ? "$$" : "$";
    const size_t close = text.find(fence, fence.size());
    if (text.starts_with("**")) {
      bold = !bold;
      text.remove_prefix(2);
    } else if (text.starts_with('\n')) {
      text.remove_prefix(std::min(text.find_first_not_of('\n'), text.size()));
      endLine(items_.size());
      height_ += text.empty() ? 0 : 0.5 * size_;
    } else if (close == std::string_view::npos) {
      addWords(text.substr(0, 1), bold);
      text.remove_prefix(std::min<size_t>(1, text.size()));
    } else {
      if (fence.size() == 2) endLine(items_.size());
      addMath(text.substr(fence.size(), close - fence.size()));
      if (fence.size() == 2) endLine(items_.size(), true);
      text.remove_prefix(close + fence.size());
    }
  }
  endLine(items_.size());
}

QFont Prose::font(bool bold) const { return interfaceFont(size_, bold ? QFont::DemiBold : QFont::Normal); }

void Prose::addWords(std::string_view text, bool bold) {
  const QFontMetricsF metrics(font(bold));
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of(" \n\t\r"), text.size());
    const QString word = QString::fromUtf8(text.substr(0, end));
    if (end > 0) add({.content = Word{word, bold}, .width = metrics.horizontalAdvance(word)});
    spaced_ = end < text.size();
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

void Prose::addMath(std::string_view tex) {
  Glyphs glyphs = typeset(tex);
  const double scale = std::min(mathScale * size_, width_ / std::max(glyphs.width, 1e-9));
  const double width = glyphs.width * scale;
  add({.content = std::move(glyphs), .scale = scale, .width = width});
}

void Prose::add(Item item) {
  item.spaced = std::exchange(spaced_, false);
  if (item.spaced && items_.size() > lineBegin_) x_ += 0.28 * size_;
  item.at.setX(x_);
  x_ += item.width;
  items_.push_back(std::move(item));
  if (x_ <= width_ + 0.5) return;
  size_t word = items_.size() - 1;
  while (word > lineBegin_ && !items_[word].spaced) --word;
  endLine(word);
}

/// Sets the items before `end` on a line, and moves the rest to the start of the next.
void Prose::endLine(size_t end, bool centred) {
  if (end == lineBegin_) return;
  double ascent = 1.05 * size_;
  double descent = 0.38 * size_;
  for (size_t at = lineBegin_; at < end; ++at) {
    if (const auto* math = std::get_if<Glyphs>(&items_[at].content)) {
      const double air = (centred ? 0.5 : 0.08) * size_;
      ascent = std::max(ascent, math->ascent * items_[at].scale + air);
      descent = std::max(descent, math->descent * items_[at].scale + air);
    }
  }
  for (size_t at = lineBegin_; at < end; ++at)
    items_[at].at += QPointF(centred ? (width_ - x_) / 2 : 0, height_ + ascent);
  height_ += ascent + descent;
  const double shift = end < items_.size() ? items_[end].at.x() : x_;
  for (size_t at = end; at < items_.size(); ++at) items_[at].at.rx() -= shift;
  x_ -= shift;
  lineBegin_ = end;
}

void Prose::paint(QPainter& painter, QPointF topLeft, const QColor& colour) const {
  painter.setPen(colour);
  for (const Item& item : items_) {
    const QPointF at = topLeft + item.at;
    if (const auto* word = std::get_if<Word>(&item.content)) {
      painter.setFont(font(word->bold));
      painter.drawText(at, word->text);
    } else {
      const QTransform placed(item.scale, 0, 0, item.scale, at.x(), at.y());
      painter.fillPath(placed.map(std::get<Glyphs>(item.content).outline), colour);
    }
  }
}

std::string plainOfTex(std::string_view tex) {
  static const QRegularExpression fraction(R"(\\frac\{([^{}]*)\}\{([^{}]*)\})");
  static const QRegularExpression silent(R"(\\(left|right|math[a-z]+|operatorname|text)\b|[{}$]|\*\*)");
  static const QRegularExpression space(R"(\\(q?quad|[ ,;!]))");
  QString text = QString::fromUtf8(tex).replace(fraction, R"((\1)/(\2))");
  return text.remove(silent).replace(space, " ").remove('\\').toStdString();
}

}  // namespace crease
