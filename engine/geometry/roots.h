#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/geometry/equations.h"

namespace crease {

/// The boxes of a search overlap, so that a root on a face is well inside one.
inline Box padded(const Box& box) { return box.grown(box.size() / 32); }

/// A point at which f is stationary along a stratum, and the set of such points around it.
struct Root {
  std::shared_ptr<const Equations> equations;
  Site site;
  int dimension = 0;
  bool simple = false;  ///< The Jacobian has full rank.
  bool exact = false;   ///< It is a short decimal, which rounding has not blurred.
  /// In sides of the box. For a point, how far rounding blurs it. Otherwise a length over which the set is straight.
  double extent = 0;
  std::vector<Vec> tangents;  ///< Orthonormal in sides of the box, and approximate.
  Box cell;                   ///< The part of the box that it stands for.
};

/// Whether the root is simple, with room for no other nearby.
bool isSimple(const Equations& equations, const Site& site, Budget& budget);

/// Whether roots lie all along the way between two.
bool joined(const Equations& equations, const Vec& a, const Vec& b, Budget& budget);

/// Finds the dimension of the set of roots by stepping off it and solving again, from `step` downwards. A Jacobian
/// cannot tell it, since x⁴ + y⁴ and (x − y)⁴ have the same one at the origin.
Root surveyRoot(std::shared_ptr<const Equations> equations, const Site& site, double step, Budget& budget);

/// A root near one of a curve or a region that lies properly on the stratum, however thin that is.
std::optional<Site> enterStratum(const Root& root, Budget& budget);

/// Moves to the shortest decimal that is as good a root. Typed constants put multiple roots at such points, where
/// rounding keeps Newton's method from arriving.
void tidy(Root& root);

}  // namespace crease
