#pragma once

#include "engine/basics/budget.h"
#include "engine/problem/objective.h"

namespace crease::goldstein {

/// A function on a closed ball, and the work that may be spent on it.
class Ball {
 public:
  Ball(const Objective& function, const Vec& middle, double delta, Budget& budget)
      : objective(function),
        centre(middle),
        radius(delta),
        dimension(function.dimension()),
        grain(4 * Rounded::unit * (delta * axes() + middle.cwiseAbs())),
        budget_(budget) {}

  const Objective& objective;
  const Vec centre;
  const double radius;
  const int dimension;
  const Vec grain;  ///< How well a point of the ball can be known, along each axis.

  /// One for each variable of the problem, and zero for the rest.
  [[nodiscard]] Vec axes() const { return {1, dimension > 1 ? 1.0 : 0.0, dimension > 2 ? 1.0 : 0.0}; }
  [[nodiscard]] Box bounds() const { return Box{centre, centre}.grown(radius * axes()); }
  /// In radii, whose squares neither overflow nor vanish.
  [[nodiscard]] double length(const Vec& move) const { return (move / radius).norm(); }
  /// The rounding of a length.
  [[nodiscard]] double slack() const { return length(grain); }
  [[nodiscard]] bool contains(const Vec& point) const { return length(point - centre) <= 1 + slack(); }
  [[nodiscard]] Vec innermost(const Box& box) const { return centre.cwiseMax(box.lo).cwiseMin(box.hi); }
  [[nodiscard]] Vec clamped(const Vec& point) const {
    return contains(point) ? point : Vec(centre + (point - centre) / length(point - centre));
  }

  /// Counts so many passes over the tape in plain numbers, and other operations.
  void spend(double passes, double others) {
    const double operations = passes * objective.cost() + others;
    spent_ += operations;
    budget_.spend(operations);
  }
  /// Whether the budget still holds this share of what was spent so far. A stage that asks for more than nothing
  /// leaves that to the stages after it.
  [[nodiscard]] bool affords(double share = 0) const { return affordsMore(share * spent_); }
  [[nodiscard]] bool affordsMore(double operations) const {
    return spent_ + operations < mostOperations && Budget(budget_).spend(operations);
  }

  std::unique_ptr<Germ> germAt(const Site& site) {
    spend(80, 2000);
    return objective.germAt(site);
  }

  Subdifferential clarke(Germ& germ) {
    Subdifferential set = germ.clarke();
    const auto count = static_cast<double>(set.vertices.size());
    spend(20 + (set.curved ? 100 : 5) * count, (set.curved ? 5000 : 3000) * count);
    return set;
  }

  Vec gradientToward(Germ& germ, const Vec& direction) {
    spend(20, 300);
    return germ.toward({{direction}}).gradient;
  }

  std::vector<Branches> piecesAt(Germ& germ) {
    std::vector<Branches> pieces;
    for (const Cell& cell : germ.cells()) pieces.push_back(germ.toward({{centroid(cell.rays)}}).branches);
    spend(100.0 * static_cast<double>(pieces.size()), 3000);
    return pieces;
  }

  Mat hessian(const Vec& point, const Branches& branches) {
    spend(30, 50);
    return objective.hessian(point, branches);
  }

  /// NaN where the piece is undefined.
  Vec gradient(const Vec& point, const Branches& branches) {
    spend(8, 30);
    objective.evaluate(point, branches, jets_);
    return std::isfinite(jets_.back().value) ? gradientOf(jets_.back()) : Vec::Constant(undefined);
  }

  void enclose(const Box& box, const Branches& branches, Enclosure& enclosure) {
    spend(50, 300);
    objective.enclose(box, branches, enclosure);
  }

 private:
  /// However large the budget of a run is, one of its steps must not use it up.
  static constexpr double mostOperations = 2e9;

  Budget& budget_;
  double spent_ = 0;
  std::vector<Jet> jets_;
};

/// The box of gradients that an enclosure allows.
inline Box slopesOf(const Dual<Interval>& function) {
  const auto& [x, y, z] = function.slope;
  return {{x.lo, y.lo, z.lo}, {x.hi, y.hi, z.hi}};
}

}  // namespace crease::goldstein
