#pragma once

#include "engine/basics/budget.h"
#include "engine/calculus/proximal/joined.h"

namespace crease::proximal {

constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// The function φ(u) = f(u) + |u − point|² / (2 lambda) on X, and the work that is left for minimizing it.
class Penalized {
 public:
  Penalized(const Objective& function, const Vec& centre, double weight, Budget& budget,
            std::span<const Constraint> constraints = {})
      : set(function, constraints),
        constrained(!constraints.empty()),
        objective(constrained ? set : function),
        point(centre),
        lambda(weight),
        dimension(function.dimension()),
        perLength_(std::sqrt(0.5) / std::sqrt(weight)),
        cost_(objective.cost() + 15),
        budget_(budget) {}

  const Joined set;
  const bool constrained;
  const Objective& objective;  ///< With the walls of X among its seams.
  const Vec point;
  const double lambda;
  const int dimension;

  [[nodiscard]] double penalty(double offset) const { return square(offset * perLength_); }
  [[nodiscard]] double penalty(const Vec& at) const { return ((at - point) * perLength_).squaredNorm(); }

  /// φ with a bound on its rounding. A site within rounding of a kink or of the domain's edge counts as on it.
  /// It is NaN outside X.
  Rounded valueAt(const Site& site) {
    spend(4);
    objective.evaluate(site, {}, rounded_);
    if (!set.feasible(rounded_)) return Rounded(undefined);
    const Rounded& f = rounded_.back();
    const double added = penalty(site.point);
    const double moved = ((site.point - point) / lambda).cwiseAbs().dot(site.radius);
    return Rounded(f.value + added, f.error + moved + epsilon * (std::abs(f.value) + 2 * added));
  }

  /// Ones on the axes that the problem has.
  [[nodiscard]] Vec axes() const { return {1, dimension > 1 ? 1.0 : 0.0, dimension > 2 ? 1.0 : 0.0}; }
  [[nodiscard]] Box cube(const Vec& centre, double radius) const {
    const Vec margin = (axes().array() > 0).select(radius, Vec::Zero());
    return {centre - margin, centre + margin};
  }

  /// The size against which an error in `at` is measured.
  [[nodiscard]] double lengthAt(const Vec& at) const {
    const double size = std::max(largest(at), largest(point));
    return point.isZero(0) ? std::max(size, 1e-3 * std::min(1.0, std::sqrt(lambda))) : size;
  }

  void enclose(const Box& box, const Branches& branches, Enclosure& enclosure) {
    spend(16);
    objective.enclose(box, branches, enclosure);
  }

  /// Pays for so many plain evaluations of f.
  void spend(double evaluations) {
    left_ -= evaluations * cost_;
    // Once the budget of the caller is used up, a brief polish is all that is left.
    if (!budget_.spend(evaluations * cost_)) left_ = std::min(left_, 2e4 * cost_ - overdraft);
  }
  [[nodiscard]] double workLeft() const { return budget_.spent() ? 0 : left_; }
  /// Polishing may go on a little after the search has stopped, until this.
  [[nodiscard]] bool overdrawn() const { return left_ < -overdraft; }

 private:
  static constexpr double overdraft = 5e7;

  double perLength_;
  double cost_;
  double left_ = 3e8;  ///< However large the caller's budget is, one proximal point must not hold up a slider.
  Budget& budget_;
  std::vector<Rounded> rounded_;
};

inline Vec nearestIn(const Box& box, const Vec& point) { return point.cwiseMax(box.lo).cwiseMin(box.hi); }

}  // namespace crease::proximal
