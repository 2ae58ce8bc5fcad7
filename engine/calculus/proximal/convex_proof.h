#pragma once

#include "engine/calculus/proximal/minimizers.h"

namespace crease::proximal {

/// Where f is convex, a point at which φ is stationary is its one minimizer. That settles what intervals cannot, such
/// as a minimizer on a cone's axis.
struct ConvexProof {
  const Objective& function;  ///< f without X.
  std::span<const Constraint> constraints;
  Penalized& problem;
  Minimizers& minimizers;

  /// Whether f is convex by its spelling, and the best point so far is stationary.
  [[nodiscard]] bool holds() const;
  /// If f has a cone, a fractional power or many kinks, tries to do without intervals, and says whether that is enough.
  [[nodiscard]] bool holdsAtOnce() const;
};

}  // namespace crease::proximal
