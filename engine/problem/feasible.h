#pragma once

#include <span>
#include <vector>

#include "engine/problem/problem.h"

// The set X near one point. What needs a search of all of X is in calculus/nearest.h.
namespace crease {

/// A point that was computed to lie on the boundary, and is within a few ulps of it.
inline Site computedSite(const Vec& point) { return {point, 8 * Rounded::unit * point.cwiseAbs()}; }

/// The constraint's function: exactly zero within rounding of its boundary, and NaN where it is undefined.
double excessOf(const Constraint& constraint, const Site& site);

/// The first constraint that the site breaks by more than rounding, or null.
const Constraint* brokenConstraint(std::span<const Constraint> constraints, const Site& site);

inline bool isFeasible(std::span<const Constraint> constraints, const Vec& point) {
  return brokenConstraint(constraints, computedSite(point)) == nullptr;
}

/// N_X at a feasible point: the cone that the Clarke sets of the active constraints span, with both signs for an
/// equality. That is Clarke's normal cone where X is regular, and holds it otherwise, provided that it is `qualified`.
struct NormalCone {
  std::vector<Vec> generators;  ///< Of unit length. None inside X.
  std::vector<int> active;      ///< The constraints that are tight.
  bool curved = false;          ///< The generators only trace a round cone.
  /// False if the gradient of an active constraint vanishes, as that of x^2 <= 0 does. Normals may then be missing.
  bool qualified = true;
};

/// Throws DomainError where an active constraint is not Lipschitz.
NormalCone normalCone(std::span<const Constraint> constraints, const Site& site);

/// The shortest vector of ∂f + N_X, and its two parts. It is zero exactly at a stationary point.
struct ConstrainedMinNorm {
  Vec point;
  Vec subgradient;
  Vec normal;
};

/// For the hull of any `vertices`, such as a Goldstein set or a single gradient.
ConstrainedMinNorm minNormOver(std::span<const Vec> vertices, const NormalCone& cone);
/// For the Clarke set. A curved set of a regular function is used itself, not the polytope that traces it.
ConstrainedMinNorm minNormOver(const Objective& objective, std::span<const Constraint> constraints, const Site& site);

}  // namespace crease
