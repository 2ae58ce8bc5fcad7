#include "views/labels.h"

#include <algorithm>

#include "views/projection.h"

namespace crease {

void LabelPlacer::avoid(QPointF centre, double radius) {
  marks_.emplace_back(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius);
}

void LabelPlacer::avoid(const QLineF& line) {
  const int pieces = std::min(static_cast<int>(line.length() / 5), 200) + 1;
  for (int piece = 0; piece <= pieces; ++piece) avoid(line.pointAt(1.0 * piece / pieces), 2);
}

bool LabelPlacer::isFree(const QRectF& place, double overlap) const {
  const double air = place.height() / 4;
  const QRectF padded = place.adjusted(-air, overlap, air, -overlap);
  return room_.contains(place) &&
         std::ranges::none_of(labels_, [&](const QRectF& label) { return label.intersects(padded); });
}

bool LabelPlacer::claim(const QRectF& place) {
  // Digits do not fill their line, and the numbers of two axes need that room where they meet.
  const bool free = isFree(place, place.height() / 4);
  if (free) labels_.push_back(place);
  return free;
}

std::optional<QRectF> LabelPlacer::claimAround(const MathText& text, QPointF anchor, double gap) {
  static constexpr std::array<QPointF, 8> directions{
      {{1, -1}, {-1, -1}, {1, 1}, {-1, 1}, {1, 0}, {-1, 0}, {0, -1}, {0, 1}}};
  std::optional<QRectF> best;
  ptrdiff_t fewest = 0;
  for (const double distance : {gap, 2 * gap}) {
    for (const QPointF direction : directions) {
      const QRectF place = text.beside(anchor + direction * distance / lengthOf(direction), direction);
      const ptrdiff_t covered =
          std::ranges::count_if(marks_, [&](const QRectF& mark) { return mark.intersects(place); });
      if (isFree(place, 0) && (!best || covered < fewest)) {
        best = place;
        fewest = covered;
      }
    }
  }
  if (best) labels_.push_back(*best);
  return best;
}

}  // namespace crease
