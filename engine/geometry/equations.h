#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/basics/budget.h"
#include "engine/geometry/arrangement.h"
#include "engine/geometry/scale.h"
#include "engine/geometry/smooth_map.h"

namespace crease {

/// The equations of the points at which f is stationary along one stratum: the stratum's own, and the minors that
/// vanish where ∇f and their gradients are dependent. They have no multipliers, and hold at the stratum's singular
/// points too. Every critical point solves those of its stratum, since all its subgradients have one tangential part.
class Equations {
 public:
  /// `box` sets the scale.
  Equations(Frozen stratum, int dimension, const Box& box);

  enum class Finding : std::uint8_t {
    None,       ///< No root of the box is on the stratum.
    AtMostOne,  ///< Newton's method contracts on the box.
    Unknown,
    Singular,  ///< The box may hold a pole, a cone's tip or the edge of the domain.
    All,       ///< Every point is a root, and on the stratum.
  };
  /// With `anywhere`, roots beyond the stratum's borders count too.
  [[nodiscard]] Finding examine(const Box& box, Budget& budget, bool anywhere = false) const;

  /// A root by Newton's method, with a radius that covers its error if it is a simple one.
  [[nodiscard]] std::optional<Site> solve(const Vec& start, Budget& budget) const;
  /// A root that is reached with as few of the equations as will do. Where roots form a curve it is near the start.
  [[nodiscard]] std::optional<Site> nearest(const Vec& start, Budget& budget) const;
  /// A point that is known as well as arithmetic allows.
  [[nodiscard]] Site tight(const Vec& point) const;
  [[nodiscard]] bool holdAt(const Site& site) const;

  /// The functions that are positive on the stratum.
  [[nodiscard]] std::vector<Dual<Rounded>> conditionsAt(const Site& site) const;
  [[nodiscard]] bool underflowAt(const Vec& point) const { return map_->underflows(point); }
  /// They hold everywhere: f is constant on an open stratum.
  [[nodiscard]] bool trivial() const { return trivial_; }
  [[nodiscard]] bool involve(int axis) const { return involved_.at(axis); }
  [[nodiscard]] int codimension() const { return codimension_; }
  [[nodiscard]] int dimension() const { return dimension_; }
  [[nodiscard]] const Scale& scale() const { return scale_; }

 private:
  /// Uses at most `mostRank` equations at a time, and prefers the `leading` ones.
  [[nodiscard]] std::optional<Site> newton(const Vec& start, int leading, int mostRank, Budget& budget) const;
  [[nodiscard]] std::optional<Site> accepted(const Vec& point, const Vec& doubt) const;

  int dimension_;
  Scale scale_;
  int codimension_ = 0;
  int count_ = 0;  ///< The map has the stratum's independent equations, then the others, then the conditions.
  bool trivial_ = false;
  std::array<bool, maxDimension> involved_{};
  std::optional<SmoothMap> map_;
};

}  // namespace crease
