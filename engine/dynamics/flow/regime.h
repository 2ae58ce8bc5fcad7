#pragma once

#include <optional>
#include <vector>

#include "engine/dynamics/flow/descent.h"
#include "engine/problem/objective.h"

namespace crease {

class Normals;

/// A seam that a regime must not cross.
struct Guard {
  int function;
  int side;  ///< The sign that it keeps. Zero for a term of a cone that is held at its tip.
  /// How far such a term may stray. One with no slope, as in norm(x^2, y), must get clear of rounding before the cone
  /// is let go.
  double slack = 0;
};

/// The smooth law that the flow follows from one event to the next: minus the gradient of one piece, projected on the
/// stratum where the held seams vanish.
class Regime {
 public:
  /// The regime that leaves the site, whose germ is given, in that way.
  Regime(const Objective& objective, const Site& site, Germ& germ, const Way& way);

  [[nodiscard]] const Objective& objective() const { return objective_; }
  [[nodiscard]] const Way& start() const { return start_; }
  [[nodiscard]] const Branches& branches() const { return branches_; }
  [[nodiscard]] const std::vector<int>& held() const { return held_; }
  [[nodiscard]] const std::vector<Guard>& guards() const { return guards_; }
  /// The pieces around the stratum. For one held seam, that on its positive side and that on its negative side.
  [[nodiscard]] const std::vector<Branches>& sides() const { return sides_; }
  /// Whether the stratum has two smooth sides, and holds the flow exactly while both push back.
  [[nodiscard]] bool twoSided() const { return twoSided_; }

  [[nodiscard]] Vec velocity(const Vec& point) const;
  /// The nearest point of the stratum, with a radius that covers the integrator's drift.
  [[nodiscard]] std::optional<Site> settle(const Vec& point) const;
  /// The nearest point of the stratum at which these functions vanish too.
  [[nodiscard]] std::optional<Site> land(const Vec& point, std::vector<int> functions) const;
  /// Whether keeping to the stratum is still the steepest way down or, if it lingers, still a solution.
  [[nodiscard]] bool slides(const Site& site) const;
  /// The stratum's normals across which the gradient really jumps. Seams that cancel are held, but are no kinks.
  [[nodiscard]] std::vector<Vec> jumps(const Site& site) const;

  /// If the site is at a cone's tip or on its axis, and the regime leaves it: the part of the velocity that does.
  [[nodiscard]] std::optional<Vec> awayFromTip(const Site& site) const;

  /// The cone whose tip is nearest in time at this velocity.
  struct Tip {
    double time = infinity;
    double clearance = infinity;  ///< The distance to the nearest tip of any cone.
    std::vector<int> terms;
  };
  [[nodiscard]] Tip nextTip(const Vec& point, const Vec& velocity) const;

 private:
  void findSides(const Site& site, Germ& germ, const Normals& normals);
  [[nodiscard]] bool mayLinger(const Site& site, const Vec& along) const;
  [[nodiscard]] std::vector<int> termsOf(int cone) const;

  const Objective& objective_;
  Vec origin_;
  Way start_;
  Branches branches_;
  /// With the held switches at their tips too. On the stratum that is the same function, less the steep walls beside
  /// it, whose rounding would drown a gentle slope.
  Branches floor_;
  std::vector<Branches> sides_;
  bool twoSided_ = false;
  std::vector<int> held_;
  std::vector<Guard> guards_;
  std::vector<int> cones_;
  mutable std::vector<Jet> jets_;
};

}  // namespace crease
