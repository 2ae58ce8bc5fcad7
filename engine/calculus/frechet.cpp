#include "engine/calculus/frechet.h"

#include <algorithm>

#include "engine/convex/directions.h"
#include "engine/convex/hull.h"
#include "engine/convex/min_norm.h"

namespace crease {
namespace {

constexpr double mostOperations = 2e8;

/// ⟨v, direction⟩ ≤ rate.
struct HalfSpace {
  Vec direction;
  double rate;

  [[nodiscard]] double excess(const std::vector<Vec>& points) const {
    double most = -std::numeric_limits<double>::infinity();
    for (const Vec& point : points) most = std::max(most, point.dot(direction) - rate);
    return most;
  }
};

std::vector<Vec> clipped(const std::vector<Vec>& vertices, const HalfSpace& half, double tolerance) {
  std::vector<Vec> kept;
  for (const Vec& inner : vertices) {
    const double depth = half.rate - inner.dot(half.direction);
    if (depth >= -tolerance) kept.push_back(inner);
    for (size_t at = 0; at < vertices.size() && depth > tolerance; ++at) {
      const double height = vertices[at].dot(half.direction) - half.rate;
      if (height > tolerance) kept.emplace_back((height * inner + depth * vertices[at]) / (height + depth));
    }
  }
  return convexHull(kept, tolerance);
}

}  // namespace

Subdifferential frechetSet(Germ& germ, const Subdifferential& clarke, int dimension) {
  if (germ.regular() || clarke.vertices.size() == 1) return clarke;
  // Where the directional derivative is linear on a cell, the cell's rays say all that its directions do.
  std::vector<HalfSpace> halves;
  bool curved = false;
  for (const Cell& cell : germ.cells()) {
    curved = curved || cell.curved;
    for (const Vec& ray : cell.rays)
      halves.push_back({ray, (cell.curved ? germ.toward({{ray}}).gradient : cell.gradient).dot(ray)});
  }
  for (const Vec& direction : spreadDirections(curved ? 4000 : 0, dimension))
    halves.push_back({direction, germ.toward({{direction}}).gradient.dot(direction)});

  const Box bounds = Box::around(clarke.vertices);
  const double tolerance = 1e-12 * std::max(largest(bounds.lo), largest(bounds.hi));
  if (std::ranges::all_of(halves, [&](const HalfSpace& half) { return half.excess(clarke.vertices) <= tolerance; }))
    return clarke;

  Subdifferential set{.minNorm = Vec::Zero(), .exact = !curved && clarke.exact};
  for (int corner = 0; corner < 1 << dimension; ++corner)
    set.vertices.push_back(bounds.at(Vec(corner & 1, corner >> 1 & 1, corner >> 2)));
  set.vertices = convexHull(set.vertices, tolerance);
  const double slack = curved ? 2e-4 * largest(bounds.size()) : tolerance;
  for (double work = 0; !set.vertices.empty();) {
    const HalfSpace& worst =
        *std::ranges::max_element(halves, {}, [&](const HalfSpace& half) { return half.excess(set.vertices); });
    if (worst.excess(set.vertices) <= slack) break;
    work +=
        static_cast<double>(set.vertices.size()) * static_cast<double>(2 * halves.size() + 100 * set.vertices.size());
    if (work > mostOperations) {
      set.exact = false;
      break;
    }
    set.vertices = clipped(set.vertices, worst, tolerance);
  }
  // Trying more directions could only take away from it.
  set.exact = set.exact || set.vertices.empty();
  set.curved = curved && !set.vertices.empty();
  if (!set.vertices.empty()) set.minNorm = minNorm(set.vertices).point;
  return set;
}

}  // namespace crease
