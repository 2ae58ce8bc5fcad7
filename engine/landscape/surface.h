#pragma once

#include <vector>

#include "engine/landscape/subdivision.h"

namespace crease {

/// An edge of the mesh across which the gradient or the value jumps.
struct KinkEdge {
  std::array<int, 2> places;
  std::array<Vec, 2> ends;     ///< (x, y, f)
  std::array<Vec, 2> normals;  ///< The jump of the gradient at each end.
  int function;                ///< That of a seam that it lies on.
  /// At each end, how much the slope grows across the edge: negative on a ridge, and zero where the value jumps.
  std::array<double, 2> folds{};
};

/// A point where kinks meet, or the tip of a cone, and the functions that vanish there.
struct Junction {
  Vec point;
  std::vector<int> functions;
  bool tip = false;
};

struct Surface {
  Mesh mesh;
  std::vector<int> places;  ///< For each vertex of the mesh, a number that vertices over the same (x, y) share.
  std::vector<KinkEdge> kinks;
  std::vector<KinkEdge> lips;   ///< Where the value jumps, the same edges on the other sheet.
  std::vector<KinkEdge> bends;  ///< Edges across which only the curvature jumps.
  std::vector<Junction> junctions;
};

/// Joins the facets without cracks, and finds which of their edges are kinks. A seam across which nothing jumps is not.
Surface stitch(const Objective& objective, const Frame& frame, Subdivision subdivision);

}  // namespace crease
