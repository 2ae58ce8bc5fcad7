#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/geometry/arrangement.h"

namespace crease {

class SmoothMap;

/// A principal direction of a Hessian.
struct Curvature {
  double value = 0;  ///< Exactly zero if rounding could account for it.
  Vec direction;
};

/// A function along a manifold, to second order at one point.
struct Riemannian {
  std::vector<Vec> tangents;  ///< Orthonormal: the U of the VU decomposition.
  std::vector<Vec> normals;   ///< The V.
  Vec gradient = Vec::Zero();
  /// With the manifold's own curvature: ∇²f − Σ μᵢ∇²hᵢ on the tangents, where Σ μᵢ∇hᵢ is the normal part of ∇f. At a
  /// critical point this is the Hessian of f∘P_M.
  Mat hessian = Mat::Zero();
  std::vector<Curvature> curvatures;  ///< One for each tangent, the least first.
};

/// The zero set M of a stratum's equations, with f along it. Both are continued smoothly beyond the stratum's borders.
/// It owns all that it uses, and may be shared by threads.
class Manifold {
 public:
  /// The pattern's active functions have independent gradients at `anchor`, which is on M.
  Manifold(const Arrangement& arrangement, const Pattern& pattern, Vec anchor);

  [[nodiscard]] int dimension() const { return variables_ - codimension_; }
  [[nodiscard]] int codimension() const { return codimension_; }
  [[nodiscard]] const Vec& anchor() const { return anchor_; }
  /// The operations in one projection, roughly.
  [[nodiscard]] double cost() const;
  [[nodiscard]] const Frozen& formulas() const { return *formulas_; }

  /// P_M, by descent of the distance. Beyond M's centres of curvature it may be nearest only locally.
  [[nodiscard]] std::optional<Vec> nearest(const Vec& point) const;
  /// dist(x, M), or NaN if there is no projection. It is exactly zero for a point that is on M to rounding.
  [[nodiscard]] double distance(const Vec& point) const;
  /// A point of M near one that is near M, by Newton's method.
  [[nodiscard]] std::optional<Site> settle(const Vec& point) const;

  /// The first equation's function, whose zero set is M if it has no other.
  [[nodiscard]] double residual(const Vec& point) const;

  // These are for points of M.
  [[nodiscard]] double value(const Vec& point) const;
  [[nodiscard]] Vec tangential(const Vec& point, const Vec& vector) const;
  /// Whether the point is on the stratum itself, and not on its continuation.
  [[nodiscard]] bool withinBorders(const Vec& point) const;
  [[nodiscard]] Riemannian riemannian(const Site& site) const;

 private:
  [[nodiscard]] std::optional<Vec> descend(const Vec& point, const Vec& start) const;

  int variables_;
  int codimension_ = 0;
  Vec anchor_;
  std::shared_ptr<const Frozen> formulas_;
  std::shared_ptr<const SmoothMap> functions_;  ///< The equations, and then f.
  std::shared_ptr<const SmoothMap> gradients_;  ///< Three for each of those.
  std::shared_ptr<const SmoothMap> borders_;
};

}  // namespace crease
