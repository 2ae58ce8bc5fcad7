#include "engine/calculus/rules/minkowski.h"

#include <algorithm>

#include "engine/convex/farthest.h"
#include "engine/convex/hull.h"
#include "engine/convex/min_norm.h"
#include "engine/convex/outline.h"

namespace crease {
namespace {

constexpr size_t mostPairs = 4000;

/// Nothing if it takes too many.
std::vector<Vec> verticesOfSum(std::span<const Subdifferential> sets, double tolerance, Budget& budget) {
  std::vector<Vec> vertices{Vec::Zero()};
  for (const Subdifferential& set : sets) {
    const size_t pairs = vertices.size() * set.vertices.size();
    if (set.curved || pairs > mostPairs || !budget.spend(1000.0 * static_cast<double>(pairs))) return {};
    std::vector<Vec> sums;
    for (const Vec& a : vertices) {
      for (const Vec& b : set.vertices) sums.emplace_back(a + b);
    }
    vertices = convexHull(sums, tolerance);
  }
  return vertices;
}

}  // namespace

double reachOf(std::span<const Vec> points) {
  double reach = 0;
  for (const Vec& point : points) reach = std::max(reach, point.stableNorm());
  return reach;
}

Subdifferential minkowskiSum(std::span<const Subdifferential> sets, int dimension, Budget& budget) {
  double reach = 0;
  double count = 0;
  Vec extent = Vec::Zero();
  for (const Subdifferential& set : sets) {
    reach += reachOf(set.vertices);
    count += static_cast<double>(set.vertices.size());
    extent += Box::around(set.vertices).size();
  }
  Subdifferential sum{verticesOfSum(sets, 1e-13 * reach, budget), Vec::Zero(),
                      std::ranges::all_of(sets, &Subdifferential::exact)};
  if (sum.vertices.empty()) {
    const auto support = [&](const Vec& direction) {
      budget.spend(2 * count + 300);
      Vec point = Vec::Zero();
      for (const Subdifferential& set : sets) point += farthestOf(set.vertices, direction);
      return point;
    };
    const std::vector<Vec> outline =
        traceOutline(support, dimension, 5e-4 * largest(extent), [&] { return !budget.spent(); });
    sum.vertices = convexHull(outline, 1e-13 * reach + 1e-9 * largest(extent), true);
    sum.exact = false;
    sum.curved = sum.vertices.size() > 2;
  }
  sum.minNorm = minNorm(sum.vertices).point;
  return sum;
}

std::pair<Vec, Vec> nearestPair(std::span<const Vec> first, std::span<const Vec> second) {
  using Pair = std::pair<Vec, Vec>;
  std::vector<Pair> tried;
  const auto gapOf = [](const Pair& pair) -> Vec { return pair.first - pair.second; };
  const MinNorm gap = minNorm([&](const Vec& direction) {
    return gapOf(tried.emplace_back(farthestOf(first, direction), farthestOf(second, -direction)));
  });
  Vec point = Vec::Zero();
  for (size_t at = 0; at < gap.corners.size(); ++at) {
    const auto mismatch = [&](const Pair& pair) { return largest(gapOf(pair) - gap.corners[at]); };
    point += gap.weights[at] * std::ranges::min_element(tried, {}, mismatch)->first;
  }
  return {point, point - gap.point};
}

}  // namespace crease
