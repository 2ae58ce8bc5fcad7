#pragma once

#include <vector>

#include "engine/landscape/frame.h"

namespace crease {

/// A corner of a facet, with the facet's own value and gradient there.
struct FacetCorner {
  Vec point;  ///< (x, y, f)
  Vec gradient = Vec::Zero();
  bool singular = false;  ///< The piece has no gradient here, as at a cone's tip. This one is from just inside.
  int cut = -1;           ///< The cut of its box that the edge to the next corner lies on; -1 for a side of the box.
};

/// A polygon of the plane, counter-clockwise, on which f is one smooth piece.
struct Facet {
  std::vector<FacetCorner> corners;
  Branches branches;
};

struct Patch {
  std::vector<Facet> facets;
  /// How far, in pixels, a seam or the graph over it may be from the edges that stand for it.
  double seamError = 0;
  double work = 0;
};

/// Cuts a box along the edge of the domain and then along each of the enclosure's open seams. New corners lie on the
/// seams to rounding, and where two seams cross, on both.
Patch cutIntoFacets(const Objective& objective, const Frame& frame, const Box& box, const Enclosure& enclosure);

/// The facet's piece at a point on its rim. Leaves the functions there in `jets`.
FacetCorner cornerOf(const Objective& objective, const Facet& facet, const Vec& point, std::vector<Jet>& jets);

/// The vertical distance in pixels between the graph and the straight line from one corner to another, estimated from
/// their gradients. What is out of sight does not count, and a steep wall counts by the distance across it.
double sag(const Frame& frame, const FacetCorner& a, const FacetCorner& b);

/// Triangles that use every corner, with the diagonals that sag least.
std::vector<std::array<int, 3>> triangulate(const Frame& frame, const std::vector<FacetCorner>& corners);

}  // namespace crease
