#include <algorithm>
#include <numeric>

#include "engine/landscape/facets.h"

namespace crease {

double sag(const Frame& frame, const FacetCorner& a, const FacetCorner& b) {
  const Vec edge = b.point - a.point;
  const double first = a.gradient.dot(edge);
  const double last = b.gradient.dot(edge);
  // The even and the odd part of the cubic through both ends.
  const double height = std::abs(last - first) / 8 + 0.1 * std::abs(first + last - 2 * edge.z());
  const auto [lo, hi] = std::minmax(a.point.z(), b.point.z());
  if (frame.outOfSight(lo - height, hi + height)) return 0;
  const auto steepness = [&](const FacetCorner& corner) {
    return corner.gradient.cwiseProduct(frame.pixel).norm() / frame.pixel.z();
  };
  return height / frame.pixel.z() / std::max(1.0, std::min(steepness(a), steepness(b)) / 4);
}

std::vector<std::array<int, 3>> triangulate(const Frame& frame, const std::vector<FacetCorner>& corners) {
  // Twice the signed area in square pixels, less a margin that makes corners in a line count as a line.
  const auto turn = [&](int a, int b, int c, double margin) {
    const Vec ab = frame.inPixels(corners[b].point - corners[a].point);
    const Vec ac = frame.inPixels(corners[c].point - corners[a].point);
    return ab.x() * ac.y() - ab.y() * ac.x() - margin * (std::abs(ab.x()) + std::abs(ab.y()));
  };
  constexpr double hair = 1e-5;
  std::vector<int> ring(corners.size());
  std::iota(ring.begin(), ring.end(), 0);
  std::vector<std::array<int, 3>> triangles;
  while (ring.size() >= 3) {
    const auto earAt = [&](size_t at) {
      return std::array{ring[(at + ring.size() - 1) % ring.size()], ring[at], ring[(at + 1) % ring.size()]};
    };
    size_t best = 0;
    double leastCost = infinity;
    for (size_t at = 0; at < ring.size() && ring.size() > 3; ++at) {
      const std::array<int, 3> ear = earAt(at);
      const auto blocks = [&](int other) {
        return std::ranges::count(ear, other) == 0 && turn(ear[0], ear[1], other, -hair) > 0 &&
               turn(ear[1], ear[2], other, -hair) > 0 && turn(ear[2], ear[0], other, -hair) > 0;
      };
      const double cost = sag(frame, corners[ear[0]], corners[ear[2]]) +
                          1e-3 * frame.across(corners[ear[2]].point - corners[ear[0]].point);
      if (!(cost < leastCost) || turn(ear[2], ear[0], ear[1], hair) <= 0 || std::ranges::any_of(ring, blocks)) continue;
      best = at;
      leastCost = cost;
    }
    triangles.push_back(earAt(best));
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(best));
  }
  return triangles;
}

}  // namespace crease
