#pragma once

#include "engine/basics/geometry.h"

namespace crease {

/// Measures lengths in sides of a box, so that no tolerance depends on the units of a variable.
struct Scale {
  Vec sides;  ///< Zero along the axes that are not variables.

  [[nodiscard]] Vec relative(const Vec& offset) const {
    return (sides.array() > 0).select(offset.cwiseQuotient(sides), 0);
  }
  [[nodiscard]] Vec absolute(const Vec& offset) const { return offset.cwiseProduct(sides); }
  [[nodiscard]] double distance(const Vec& a, const Vec& b) const { return relative(a - b).norm(); }
};

/// Three orthonormal directions, or two or one, that line up with nothing that a formula is likely to hold.
inline Vec askew(int index, int dimension) {
  if (dimension == 1) return Vec::UnitX();
  const Vec mirror = Vec(0.3711, -0.8193, dimension == 3 ? 0.5477 : 0).normalized();
  return Vec::Unit(index) - 2 * mirror[index] * mirror;
}

}  // namespace crease
