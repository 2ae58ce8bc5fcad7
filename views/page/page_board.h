#pragma once

#include "engine/lesson/page_text.h"
#include "engine/study/results.h"
#include "views/board.h"

namespace crease {

/// A board with a lesson's page beside it, if the results have one.
class PageBoard {
 public:
  /// `revealed` shows the page's answer.
  void paint(QPainter& painter, const QRectF& area, const Results& results, const Viewing& viewing, bool revealed);

  [[nodiscard]] const Board& board() const { return board_; }

 private:
  Board board_;
  std::tuple<PageText, QRectF, Style, bool> key_;
  QImage page_;
};

/// The part of `area` that is left for the views of the scene.
QRectF viewsArea(const QRectF& area, const Scene& scene);

}  // namespace crease
