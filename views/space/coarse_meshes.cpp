#include "views/space/coarse_meshes.h"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <unordered_map>

namespace crease {
namespace {

constexpr size_t manyTriangles = 15'000;
constexpr double cellsPerSide = 48;

template <size_t Size>
using Numbers = std::unordered_map<std::array<int, Size>, int, boost::hash<std::array<int, Size>>>;

/// The vertices of each cell of a grid move to one place. Those whose normals differ stay apart, so creases stay sharp.
Mesh clustered(const Mesh& fine, const Box& bounds) {
  const auto inCells = [&](const Vec& point) -> Vec {
    return (point - bounds.centre()).cwiseQuotient(bounds.size()) * cellsPerSide;
  };
  const auto remoteness = [&](const Vec& point) {
    return inCells(point).array().square().square().square().square().sum();
  };
  Numbers<3> cells;
  std::vector<Vec> places;
  std::vector<int> cellOf;
  for (const Vec& point : fine.points) {
    const Eigen::Array3i cell = inCells(point).array().max(-1e6).min(1e6).round().cast<int>();
    const auto [entry, isNew] = cells.try_emplace({cell[0], cell[1], cell[2]}, places.size());
    if (isNew) places.push_back(point);
    // The outermost, so that the rim stays on the walls.
    Vec& place = places[cellOf.emplace_back(entry->second)];
    if (remoteness(point) > remoteness(place)) place = point;
  }

  Mesh coarse;
  Numbers<4> vertices;
  const auto vertexOf = [&](int old) {
    const Vec& gradient = fine.gradients[old];
    const Eigen::Array3i way = (2 * gradient.stableNormalized()).array().round().cast<int>();
    const auto [entry, isNew] = vertices.try_emplace({cellOf[old], way[0], way[1], way[2]}, coarse.points.size());
    if (isNew) {
      coarse.points.push_back(places[cellOf[old]]);
      coarse.gradients.push_back(gradient);
    }
    return entry->second;
  };
  for (const auto& [a, b, c] : fine.triangles) {
    if (cellOf[a] != cellOf[b] && cellOf[b] != cellOf[c] && cellOf[c] != cellOf[a])
      coarse.triangles.push_back({vertexOf(a), vertexOf(b), vertexOf(c)});
  }
  return coarse;
}

}  // namespace

const Layer& CoarseMeshes::of(const Layer& layer, const Box& bounds) {
  if (layer == fine_ && bounds == bounds_) return coarse_;
  fine_ = coarse_ = layer;
  bounds_ = bounds;
  size_t triangles = 0;
  for (const Mark& mark : *layer) {
    if (const auto* mesh = std::get_if<Mesh>(&mark.shape)) triangles += mesh->triangles.size();
  }
  if (triangles <= manyTriangles) return coarse_;
  std::vector<Mark> marks;
  for (const Mark& mark : *layer) {
    const auto* mesh = std::get_if<Mesh>(&mark.shape);
    marks.push_back(mesh == nullptr
                        ? mark
                        : Mark{mark.id, mark.spaces, mark.role, clustered(*mesh, bounds), mark.index, mark.stroke});
  }
  return coarse_ = std::make_shared<const std::vector<Mark>>(std::move(marks));
}

}  // namespace crease
