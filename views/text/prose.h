#pragma once

#include <QPainter>
#include <string_view>
#include <variant>
#include <vector>

#include "views/text/lettering.h"

namespace crease {

/// Paragraphs with `$mathematics$`, `$$displayed mathematics$$` and `**bold**`, wrapped to a width. Nothing else in the
/// text means anything.
class Prose {
 public:
  Prose(std::string_view text, double width, double size);

  [[nodiscard]] double height() const { return height_; }
  void paint(QPainter& painter, QPointF topLeft, const QColor& colour) const;

 private:
  struct Word {
    QString text;
    bool bold = false;
  };
  struct Item {
    std::variant<Word, Glyphs> content;
    double scale = 1;  ///< Of mathematics: pixels to the em.
    QPointF at;        ///< On the baseline.
    double width = 0;
    bool spaced = false;  ///< A line may break before it.
  };

  void addWords(std::string_view text, bool bold);
  void addMath(std::string_view tex);
  void add(Item item);
  void endLine(size_t end, bool centred = false);
  [[nodiscard]] QFont font(bool bold) const;

  double width_;
  double size_;
  double height_ = 0;
  double x_ = 0;
  size_t lineBegin_ = 0;
  bool spaced_ = false;
  std::vector<Item> items_;
};

/// The nearest that plain text comes to some TeX.
std::string plainOfTex(std::string_view tex);

}  // namespace crease
