#pragma once

#include "views/export/script.h"
#include "views/page/page_board.h"

namespace crease {

/// Studies and paints shots at one size, redoing only what changes from one to the next.
class Studio {
 public:
  Studio(Workbench& bench, const Detail& detail, QSize size, bool transparent);

  /// Throws InputError if the scene has no picture.
  const Results& study(const Scene& scene);
  void paint(QPainter& painter, const Shot& shot, bool vector);
  /// It is overwritten by the next.
  const QImage& image(const Shot& shot);

  [[nodiscard]] QSize size() const { return image_.size(); }

 private:
  Workbench& bench_;
  Detail detail_;
  bool transparent_;
  std::optional<Results> results_;
  PageBoard board_;
  QImage image_;
};

}  // namespace crease
