#include "engine/geometry/identification.h"

namespace crease {

std::optional<int> identifiedAt(const Manifold& manifold, std::span<const Vec> points, bool rested, Budget& budget) {
  const int count = static_cast<int>(points.size());
  int first = count;
  double gap = 0;
  for (; first > 0; --first) {
    budget.spend(manifold.cost() / 4);
    const Vec& point = points[first - 1];
    gap = manifold.distance(point);
    if (!(gap <= 1e-13 * largest(point))) break;
  }
  const bool crept = first > 0 && first < count && gap < 1e-10 * largest(points[first]) + 1e-200;
  return crept || first >= count - (rested ? 0 : 1) ? std::nullopt : std::optional(first);
}

}  // namespace crease
