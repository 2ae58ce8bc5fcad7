#include "engine/convex/solid.h"

#include <libqhull_r/qhull_ra.h>

#include <algorithm>
#include <map>

#include "engine/convex/hull.h"
#include "engine/convex/qhull.h"

namespace crease {
namespace {

std::vector<Solid::Face> facesOf(const std::vector<double>& coordinates, const char* command) {
  std::vector<Solid::Face> faces;
  runQhull(coordinates, 3, command, [&](qhT* qh) {
    for (facetT* facet = qh->facet_list; facet->next != nullptr; facet = facet->next) {
      const auto corner = [&](int at) {
        return qh_pointid(qh, static_cast<vertexT*>(facet->vertices->e[at].p)->point);
      };
      faces.push_back({{corner(0), corner(1), corner(2)}, Vec(facet->normal)});
    }
  });
  return faces;
}

}  // namespace

Solid solidOf(std::span<const Vec> points) {
  if (points.size() < 4 || !std::ranges::all_of(points, [](const Vec& point) { return point.allFinite(); })) return {};
  const Box box = Box::around(points);
  if (affineBasis(points, 1e-6 * largest(box.size())).size() < 3) return {};
  std::vector<double> coordinates;
  for (const Vec& point : points) {
    const Vec scaled = (point - box.centre()) / largest(box.size());
    coordinates.insert(coordinates.end(), scaled.begin(), scaled.end());
  }
  Solid solid{facesOf(coordinates, "qhull Pp Qt C-1e-11")};
  if (solid.faces.empty()) solid.faces = facesOf(coordinates, "qhull Pp QJ");

  std::map<std::pair<int, int>, int> firstFace;
  for (int face = 0; face < std::ssize(solid.faces); ++face) {
    const auto& [corners, normal] = solid.faces[face];
    for (int side = 0; side < 3; ++side) {
      const auto [entry, isNew] = firstFace.try_emplace(std::minmax(corners[side], corners[(side + 1) % 3]), face);
      if (!isNew && (solid.faces[entry->second].normal - normal).norm() > 1e-6)
        solid.edges.push_back({{entry->first.first, entry->first.second}, {entry->second, face}});
    }
  }
  return solid;
}

}  // namespace crease
