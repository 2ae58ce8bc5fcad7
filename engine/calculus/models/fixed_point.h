#pragma once

#include <complex>
#include <functional>
#include <optional>
#include <vector>

#include "engine/basics/geometry.h"

namespace crease {

/// A map of the space. It gives NaN where it has no value.
using PointMap = std::function<Vec(const Vec&)>;

struct FixedPoint {
  Vec point;
  /// Of the Jacobian, by increasing real part, to about six decimals. Empty if the map is not differentiable there.
  std::vector<std::complex<double>> eigenvalues;
};

/// A fixed point near `start`, attracting or not, by Newton's method with differences. Along directions in which the
/// map is a translation it follows the map. `length` is the scale of the problem.
std::optional<FixedPoint> fixedPointNear(const PointMap& map, const Vec& start, int dimension, double length);

}  // namespace crease
