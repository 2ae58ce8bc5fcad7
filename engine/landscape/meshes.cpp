#include "engine/landscape/meshes.h"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <unordered_map>

#include "engine/landscape/polylines.h"
#include "engine/landscape/tetrahedra.h"

namespace crease {
namespace {

template <class Value>
using EdgeMap = std::unordered_map<std::pair<int, int>, Value, boost::hash<std::pair<int, int>>>;

int strideOf(const Field& field, int axis) {
  return std::array{1, field.counts[0], field.counts[0] * field.counts[1]}[axis];
}

int placeAlong(const Field& field, int index, int axis) { return index / strideOf(field, axis) % field.counts[axis]; }

/// Whether the point is the lowest corner of a cell.
bool startsCell(const Field& field, int index, int dimension) {
  for (int axis = 0; axis < dimension; ++axis) {
    if (placeAlong(field, index, axis) + 1 == field.counts[axis]) return false;
  }
  return true;
}

Vec gradientAt(const Field& field, int index, int dimension) {
  Vec gradient = Vec::Zero();
  for (int axis = 0; axis < dimension; ++axis) {
    const auto neighbour = [&](int step) {
      const int place = placeAlong(field, index, axis) + step;
      const int other = index + step * strideOf(field, axis);
      return place >= 0 && place < field.counts[axis] && std::isfinite(field.values[other]) ? other : index;
    };
    const double slope = field.withGradient ? field.gradient[axis][index]
                                            : (field.values[neighbour(1)] - field.values[neighbour(-1)]) /
                                                  (field.point(neighbour(1)) - field.point(neighbour(-1)))[axis];
    gradient[axis] = std::isfinite(slope) ? slope : 0;
  }
  return gradient;
}

}  // namespace

bool onRim(const Field& field, int index) {
  return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
    return field.counts[axis] > 1 && placeAlong(field, index, axis) % (field.counts[axis] - 1) == 0;
  });
}

Mesh gridGraph(const Field& field) {
  Mesh mesh;
  for (int index = 0; index < field.size(); ++index) {
    mesh.points.push_back(field.point(index));
    mesh.points.back().z() = std::isfinite(field.values[index]) ? field.values[index] : 0;
    mesh.gradients.push_back(gradientAt(field, index, 2));
  }
  for (int index = 0; index < field.size(); ++index) {
    if (!startsCell(field, index, 2)) continue;
    boost::container::static_vector<int, 4> corners;
    for (const int corner : {index, index + 1, index + 1 + field.counts[0], index + field.counts[0]}) {
      if (std::isfinite(field.values[corner])) corners.push_back(corner);
    }
    addPolygon(mesh, {corners.data(), corners.size()});
  }
  return mesh;
}

Mesh gridLevel(const Field& field, double level) {
  Mesh mesh;
  EdgeMap<int> vertices;
  const auto vertexOn = [&](int from, int to) {
    const auto [entry, isNew] = vertices.try_emplace({from, to}, static_cast<int>(mesh.points.size()));
    if (isNew) {
      const double share = (level - field.values[from]) / (field.values[to] - field.values[from]);
      mesh.points.emplace_back(field.point(from) + share * (field.point(to) - field.point(from)));
      mesh.gradients.emplace_back((1 - share) * gradientAt(field, from, 3) + share * gradientAt(field, to, 3));
    }
    return entry->second;
  };
  for (int index = 0; index < field.size(); ++index) {
    if (!startsCell(field, index, 3)) continue;
    for (std::array<int, 4> corners : cubeTetrahedra) {
      for (int& corner : corners)
        corner = index + corner % 2 + corner / 2 % 2 * strideOf(field, 1) + corner / 4 * strideOf(field, 2);
      if (!std::ranges::all_of(corners, [&](int corner) { return std::isfinite(field.values[corner]); })) continue;
      std::vector<int> polygon;
      for (const auto& [from, to] : crossedEdges(corners, [&](int corner) { return field.values[corner] > level; }))
        polygon.push_back(vertexOn(from, to));
      addPolygon(mesh, polygon);
    }
  }
  return mesh;
}

Curves rimOf(const Mesh& mesh, const std::vector<int>& places) {
  const auto placeOf = [&](int vertex) { return places.empty() ? vertex : places[vertex]; };
  EdgeMap<std::pair<int, int>> single;
  for (const auto& triangle : mesh.triangles) {
    for (int side = 0; side < 3; ++side) {
      const int from = triangle[side];
      const int to = triangle[(side + 1) % 3];
      const auto [entry, isNew] = single.try_emplace(std::minmax(placeOf(from), placeOf(to)), from, to);
      if (!isNew) single.erase(entry);
    }
  }
  if (single.empty()) return {};
  std::vector<Segment> segments;
  segments.reserve(single.size());
  for (const auto& [key, ends] : single) segments.push_back({mesh.points[ends.first], mesh.points[ends.second]});
  const Vec size = Box::around(mesh.points).size();
  return joinSegments(segments, (size.array() > 0).select(size, 1));
}

void addPolygon(Mesh& mesh, std::span<const int> corners) {
  for (size_t at = 2; at < corners.size(); ++at) mesh.triangles.push_back({corners[0], corners[at - 1], corners[at]});
}

void append(Mesh& mesh, const Mesh& more) {
  const int first = static_cast<int>(mesh.points.size());
  mesh.points.insert(mesh.points.end(), more.points.begin(), more.points.end());
  mesh.gradients.insert(mesh.gradients.end(), more.gradients.begin(), more.gradients.end());
  for (const auto& [a, b, c] : more.triangles) mesh.triangles.push_back({first + a, first + b, first + c});
}

}  // namespace crease
