#pragma once

#include <memory>

#include "engine/basics/budget.h"
#include "engine/calculus/linearization.h"

namespace crease {

/// A cell at a cone's tip, where the limit of the gradient changes with the direction of approach.
class CurvedCell {
 public:
  CurvedCell(std::shared_ptr<Linearization> linearization, std::vector<Vec> rays);

  /// Subdivides until the gradients that it has seen trace all the others to within `tolerance` times their extent.
  /// Returns false if the budget ran out first.
  bool trace(double tolerance, Budget& budget);
  [[nodiscard]] std::vector<Vec> gradients() const;
  /// The cell's gradient that is farthest in a direction, searched from the best that `trace` saw.
  [[nodiscard]] Vec support(const Vec& direction) const;
  /// How far in a direction the traced gradients reach.
  [[nodiscard]] double reach(const Vec& direction) const { return farthest(direction).gradient.dot(direction); }

 private:
  struct Sample {
    Vec direction;
    Vec gradient;
    double clearance;  ///< The angle to the nearest kink that the cell does not know of.
  };

  [[nodiscard]] Sample sample(const Vec& direction) const;
  [[nodiscard]] const Sample& farthest(const Vec& direction) const;
  [[nodiscard]] double flaw(const Sample& a, const Sample& b, const Sample& middle) const;

  std::shared_ptr<Linearization> linearization_;
  std::vector<Vec> rays_;
  Vec middle_;
  std::vector<int> tests_;  ///< Of the switches that change inside the cell.
  std::vector<Sample> samples_;
  double extent_ = 0;
};

}  // namespace crease
