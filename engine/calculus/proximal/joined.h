#pragma once

#include <span>
#include <vector>

#include "engine/problem/problem.h"

namespace crease::proximal {

/// The constraints and f as one list of functions, with f last. Each constraint adds its own seams and then a *wall*:
/// a seam on which its function is zero. f is not changed outside X. It keeps scratch space, so one thread may use it.
class Joined final : public Objective {
 public:
  Joined(const Objective& objective, std::span<const Constraint> constraints);

  [[nodiscard]] const Objective& function() const { return objective_; }
  /// The constraint whose wall a seam is, or null.
  [[nodiscard]] const Constraint* wallAt(int seam) const;
  /// The functions that equalities hold at zero.
  [[nodiscard]] std::vector<int> equations() const;
  [[nodiscard]] bool feasible(const std::vector<Rounded>& functions) const;
  /// Whether no point of the enclosure's box is feasible.
  [[nodiscard]] bool outside(const Enclosure& enclosure) const;
  /// Whether the box lies in the interior of X.
  [[nodiscard]] bool inside(const Enclosure& enclosure) const;

  [[nodiscard]] int dimension() const override { return objective_.dimension(); }
  [[nodiscard]] const std::vector<Seam>& seams() const override { return seams_; }
  [[nodiscard]] double cost() const override { return cost_; }
  void evaluate(const Vec& point, const Branches& branches, std::vector<double>& functions) const override;
  void evaluate(const Vec& point, const Branches& branches, std::vector<Jet>& functions) const override;
  void evaluate(const Site& site, const Branches& branches, std::vector<Rounded>& functions) const override;
  void enclose(const Box& box, const Branches& branches, Enclosure& enclosure) const override;
  [[nodiscard]] Mat hessian(const Vec& point, const Branches& branches) const override;
  void sample(Field& field) const override { objective_.sample(field); }
  [[nodiscard]] std::unique_ptr<Germ> germAt(const Site& site) const override { return objective_.germAt(site); }
  [[nodiscard]] Subgradient subgradient(const Vec& point) const override { return objective_.subgradient(point); }

 private:
  struct Member {
    const Objective* objective;
    const Constraint* constraint;  ///< Null for f.
    int firstSeam;
    int result;  ///< The place of its last function.
  };

  [[nodiscard]] std::span<const Member> walls() const { return std::span(members_).first(members_.size() - 1); }
  const Branches& branchesOf(const Member& member, const Branches& branches) const;
  template <class Place, class Number>
  void gather(const Place& place, const Branches& branches, std::vector<Number>& functions) const;

  const Objective& objective_;
  std::vector<Member> members_;
  std::vector<Seam> seams_;
  double cost_ = 0;
  mutable Branches branches_;
  mutable Enclosure enclosure_;
  mutable std::tuple<std::vector<double>, std::vector<Jet>, std::vector<Rounded>> numbers_;
};

}  // namespace crease::proximal
