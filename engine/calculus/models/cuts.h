#pragma once

#include <span>
#include <vector>

#include "engine/basics/geometry.h"

namespace crease {

/// An affine function of the move d from some centre: value + ⟨slope, d⟩.
struct Cut {
  double value = 0;
  Vec slope = Vec::Zero();

  [[nodiscard]] double at(const Vec& move) const { return value + slope.dot(move); }
  bool operator==(const Cut&) const = default;
};

/// The minimizer of max_j cut_j(d) + |d|² / (2 lambda).
struct CutMinimum {
  Vec move;
  double level = 0;             ///< The largest cut there.
  std::vector<int> active;      ///< At most four cuts that are largest there.
  std::vector<double> weights;  ///< The convex combination of their slopes that is −move / lambda.
};

/// Exact up to rounding, by an active-set method. There must be at least one cut.
CutMinimum minimizeCuts(std::span<const Cut> cuts, double lambda);

/// centre + move, where a coordinate that cancels to rounding noise is zero.
Vec movedBy(const Vec& centre, const Vec& move);

}  // namespace crease
