#include "engine/convex/hull.h"

#include <libqhull_r/qhull_ra.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <unordered_map>

#include "engine/convex/qhull.h"

namespace crease {
namespace {

/// The points in the basis, stretched to a unit extent along each direction: a thin set is then no harder than a round
/// one.
std::vector<double> normalized(std::span<const Vec> points, const std::vector<Vec>& basis) {
  std::vector<double> coordinates(points.size() * basis.size());
  const Vec middle = centroid(points);
  for (size_t axis = 0; axis < basis.size(); ++axis) {
    double extent = 0;
    for (const Vec& point : points) extent = std::max(extent, std::abs((point - middle).dot(basis[axis])));
    for (size_t at = 0; at < points.size(); ++at) {
      coordinates[at * basis.size() + axis] = (points[at] - middle).dot(basis[axis]) / extent;
    }
  }
  return coordinates;
}

/// Nothing if Qhull fails.
std::vector<int> extremePoints(std::vector<double> coordinates, int dimension, std::string command) {
  std::vector<int> indices;
  runQhull(std::move(coordinates), dimension, std::move(command), [&](qhT* qh) {
    for (vertexT* vertex = qh->vertex_list; vertex->next != nullptr; vertex = vertex->next)
      indices.push_back(qh_pointid(qh, vertex->point));
  });
  std::ranges::sort(indices);
  return indices;
}

/// One point from each cell of a grid that fine.
std::vector<Vec> thinned(std::span<const Vec> points, double spacing) {
  using Cell = std::array<double, 3>;
  std::unordered_map<Cell, bool, boost::hash<Cell>> seen;
  std::vector<Vec> kept;
  for (const Vec& point : points) {
    const Vec cell = ((point - points.front()) / spacing).array().round() + 0.0;
    if (seen.try_emplace({cell[0], cell[1], cell[2]}).second) kept.push_back(point);
  }
  return kept;
}

}  // namespace

void runQhull(std::vector<double> coordinates, int dimension, std::string command,
              const std::function<void(qhT*)>& read) {
  static FILE* const warnings = std::tmpfile();
  const auto state = std::make_unique<qhT>();
  qhT* qh = state.get();
  qh_zero(qh, warnings);
  const int count = static_cast<int>(coordinates.size()) / dimension;
  if (qh_new_qhull(qh, dimension, count, coordinates.data(), 0, command.data(), nullptr, warnings) == 0) read(qh);
  int leakedBlocks = 0;
  int leakedBytes = 0;
  qh_freeqhull(qh, 0);
  qh_memfreeshort(qh, &leakedBlocks, &leakedBytes);
}

std::vector<Vec> affineBasis(std::span<const Vec> points, double tolerance) {
  std::vector<Vec> basis;
  while (std::ssize(basis) < maxDimension) {
    Vec longest = Vec::Zero();
    for (const Vec& point : points) {
      Vec rest = point - points.front();
      // Twice, so that what is left of a thin set is still orthogonal.
      for (int pass = 0; pass < 2; ++pass) {
        for (const Vec& direction : basis) rest -= rest.dot(direction) * direction;
      }
      if (largest(rest) > largest(longest)) longest = rest;
    }
    if (largest(longest) <= tolerance) break;
    basis.push_back(longest.stableNormalized());
  }
  return basis;
}

std::vector<Vec> convexHull(std::span<const Vec> allPoints, double tolerance, bool roughly) {
  if (allPoints.empty()) return {};
  const std::vector<Vec> basis = affineBasis(allPoints, tolerance);
  if (basis.empty()) return {allPoints.front()};
  if (basis.size() == 1) {
    const auto [first, last] =
        std::ranges::minmax_element(allPoints, {}, [&](const Vec& p) { return p.dot(basis[0]); });
    const bool ascending = std::ranges::lexicographical_compare(*first, *last);
    return {ascending ? *first : *last, ascending ? *last : *first};
  }
  const std::vector<Vec> points = thinned(allPoints, tolerance / 4);
  const std::vector<double> coordinates = normalized(points, basis);
  const int dimension = static_cast<int>(basis.size());
  std::vector<int> indices = extremePoints(
      coordinates, dimension, roughly && dimension == 3 ? "qhull Pp QJ1e-8 W4e-4 Q5 Q8" : "qhull Pp C-1e-13");
  // Merging facets can fail on nearly coincident points. Joggling does not, but may keep a point on a face.
  if (indices.empty()) indices = extremePoints(coordinates, dimension, "qhull Pp QJ");
  if (indices.empty()) throw std::runtime_error("Qhull could not find a convex hull.");
  if (dimension == 2) {
    std::ranges::sort(indices, {}, [&](int at) { return std::atan2(coordinates[2 * at + 1], coordinates[2 * at]); });
  }
  std::vector<Vec> vertices;
  vertices.reserve(indices.size());
  for (const int at : indices) vertices.push_back(points[at]);
  return vertices;
}

}  // namespace crease
