#pragma once

#include <QLineF>
#include <vector>

#include "views/text/lettering.h"

namespace crease {

/// Finds places for labels, so that they cover neither each other nor, where it can be helped, the marks.
class LabelPlacer {
 public:
  explicit LabelPlacer(const QRectF& room) : room_(room) {}

  void avoid(QPointF centre, double radius);
  void avoid(const QLineF& line);

  /// Takes `place` if it is in the room and clear of other labels.
  bool claim(const QRectF& place);

  /// Takes the best place around `anchor`, `gap` or a little more away from it. There may be none.
  std::optional<QRectF> claimAround(const MathText& text, QPointF anchor, double gap);

 private:
  [[nodiscard]] bool isFree(const QRectF& place, double overlap) const;

  QRectF room_;
  std::vector<QRectF> labels_;
  std::vector<QRectF> marks_;
};

}  // namespace crease
