#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/basics/geometry.h"

namespace crease {

/// The boundary of a convex hull in space, as triangles. Corners are indices of the points that it was made from.
struct Solid {
  struct Face {
    std::array<int, 3> corners;
    Vec normal;  ///< Outward, of unit length. The triangles of one flat face share it.
  };
  struct Edge {
    std::array<int, 2> ends;
    std::array<int, 2> faces;
  };

  std::vector<Face> faces;
  std::vector<Edge> edges;  ///< Only those between faces that are not in one plane.
};

/// It has no faces if the points are in one plane, to a millionth of their extent.
Solid solidOf(std::span<const Vec> points);

}  // namespace crease
