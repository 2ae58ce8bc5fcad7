#pragma once

#include <map>

#include "engine/convex/solid.h"
#include "views/mark_painter.h"
#include "views/space/veil.h"

// Marks with an area, as tinted glass in a view that has depth.
namespace crease {

/// How a translucent surface looks.
struct Glass {
  QColor colour;
  double opacity = 0.3;  ///< Where it is seen face on.
  double rim = 0.6;      ///< How much more opaque it gets towards its outline, where a ray runs further through it.
  /// 1 or −1 if the side that its normals point to, or away from, is the outside. That is clearer where it faces the
  /// eye, so that what is inside keeps its colour.
  double outside = 0;
};

/// The hulls of convex sets in a projection's cube, kept while the camera turns. Sets are known by their addresses.
class Solids {
 public:
  const Solid& of(const Layer& owner, const ConvexSet& set, const Projection& projection);

  void keepOnly(const std::vector<Layer>& layers);

 private:
  struct Entry {
    Layer owner;
    Box bounds;
    Solid solid;
  };
  std::map<const ConvexSet*, Entry> entries_;
};

/// Adds shapes to a veil, lit like the graph.
class Glazier {
 public:
  Glazier(Veil& veil, const Projection& projection);

  /// With `graph`, the gradients are those of the height, and otherwise they are normals.
  void add(const Mesh& mesh, bool graph, const Glass& glass);
  /// A flat polygon, which need not be convex.
  void add(const std::vector<Vec>& polygon, const Glass& glass);
  void add(const ConvexSet& set, const Solid& solid, const Glass& glass);
  /// Lines that fade with their distance from the eye.
  void add(const Curves& curves, const QColor& colour, double width);

 private:
  [[nodiscard]] Tint shade(const Vec& normalInCube, const Glass& glass) const;

  Veil& veil_;
  const Projection& projection_;
  Mat toScreen_;  ///< Takes normals from the cube to the screen.
};

/// The edges of a convex set with more than two vertices, and its corners. The edges of a solid that face away from
/// the eye are faint, and a curved one shows only its outline and its creases.
std::vector<Mark> outlineMarks(const Mark& mark, const Solid& solid, const Projection& projection);

}  // namespace crease
