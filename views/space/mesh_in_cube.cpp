#include <algorithm>

#include "views/space/surface.h"

namespace crease {
namespace {

/// Cuts off the part of a polygon of `mesh` beyond the top (`side` 1) or the bottom (-1), adding vertices to the mesh.
std::vector<int> cutOff(Mesh& mesh, const std::vector<int>& polygon, double side) {
  const auto isInside = [&](int vertex) { return side * mesh.points[vertex].z() <= 1; };
  std::vector<int> kept;
  for (size_t corner = 0; corner < polygon.size(); ++corner) {
    int inner = polygon[corner];
    int outer = polygon[(corner + 1) % polygon.size()];
    if (isInside(inner)) kept.push_back(inner);
    if (isInside(inner) == isInside(outer)) continue;
    if (isInside(outer)) std::swap(inner, outer);
    const double share = (side - mesh.points[inner].z()) / (mesh.points[outer].z() - mesh.points[inner].z());
    kept.push_back(static_cast<int>(mesh.points.size()));
    for (std::vector<Vec>* values : {&mesh.points, &mesh.gradients}) {
      const Vec between = (*values)[inner] + share * ((*values)[outer] - (*values)[inner]);
      values->push_back(between);
    }
    mesh.points.back().z() = side;
  }
  return kept;
}

}  // namespace

Mesh meshInCube(const Mesh& mesh, const Projection& projection) {
  Mesh result;
  const Vec size = projection.bounds.size();
  for (const Vec& point : mesh.points) result.points.push_back(projection.inCube(point));
  for (const Vec& gradient : mesh.gradients) result.gradients.emplace_back(gradient.cwiseProduct(size / size.z()));
  for (const std::array<int, 3>& triangle : mesh.triangles) {
    if (std::ranges::all_of(triangle, [&](int vertex) { return std::abs(result.points[vertex].z()) <= 1; })) {
      result.triangles.push_back(triangle);
    } else if (std::ranges::all_of(triangle, [&](int vertex) { return result.points[vertex].allFinite(); })) {
      const std::vector<int> polygon = cutOff(result, cutOff(result, {triangle.begin(), triangle.end()}, 1), -1);
      for (size_t corner = 2; corner < polygon.size(); ++corner) {
        result.triangles.push_back({polygon[0], polygon[corner - 1], polygon[corner]});
      }
    }
  }
  // Vertices that were cut off are unused, but would overflow the graphics card's floats.
  for (Vec& point : result.points) point.z() = std::abs(point.z()) <= 1 ? point.z() : 0;
  return result;
}

}  // namespace crease
