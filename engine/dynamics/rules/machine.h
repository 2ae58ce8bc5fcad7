#pragma once

#include "engine/dynamics/oracle.h"
#include "engine/dynamics/rules/rule.h"

namespace crease {

/// What a rule computes with: a vector, or a number, which stands in every coordinate.
struct Quantity {
  Vec entries = Vec::Zero();
  bool vector = false;
  /// The weights of the points that it combines, summed: 1 for a point of the domain, and 0 for a direction.
  double points = 0;

  static Quantity number(double value) { return {Vec::Constant(value)}; }
};

/// Evaluates a rule's right-hand sides, and holds the values of its names.
class Machine {
 public:
  Machine(std::shared_ptr<const Rule> rule, std::shared_ptr<const Problem> problem);

  Quantity& operator[](int slot) { return slots_[slot]; }
  const Quantity& evaluate(int node, Step& step, const Oracle& oracle);
  /// What a node came to when it was last evaluated.
  [[nodiscard]] const Quantity& resultOf(int node) const { return results_[node]; }
  /// As a point or a vector of the problem's space.
  [[nodiscard]] Vec inSpace(const Quantity& quantity) const;

 private:
  [[nodiscard]] const Quantity& part(const Rule::Node& node, int which) const { return results_[node.parts[which]]; }
  template <class Entry>
  [[nodiscard]] Quantity elementwise(const Rule::Node& node, const Entry& entry) const;
  [[nodiscard]] Quantity arithmetic(const Rule::Node& node) const;
  [[nodiscard]] Quantity reduction(const Rule::Node& node) const;
  [[nodiscard]] Quantity extreme(const Rule::Node& node, double sign) const;
  [[nodiscard]] Quantity question(const Rule::Node& node, Step& step, const Oracle& oracle) const;

  std::shared_ptr<const Rule> rule_;
  std::shared_ptr<const Problem> problem_;
  std::vector<Quantity> slots_;
  std::vector<Quantity> results_;
};

}  // namespace crease
