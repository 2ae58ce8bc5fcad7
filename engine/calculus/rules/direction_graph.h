#pragma once

#include "engine/calculus/linearization.h"

namespace crease {

/// A graph in which formulas of a direction are written. The direction is the inputs less `origin`.
class DirectionGraph : public Graph {
 public:
  explicit DirectionGraph(Vec origin = Vec::Zero()) : origin_(std::move(origin)) {}

  /// sum + weight × node
  int plus(int sum, Rounded weight, int node) {
    return weight.value == 0 ? sum : binary(Op::Add, sum, binary(Op::Multiply, constant(weight), node));
  }

  int linear(const Ray& gradient) {
    int sum = constant(0);
    for (int axis = 0; axis < maxDimension; ++axis)
      sum = plus(sum, gradient[axis], binary(Op::Subtract, input(axis), constant(origin_[axis])));
    return sum;
  }

  /// The p-norm of the terms.
  int length(const std::vector<int>& terms, Rounded p) {
    if (p.value == 2) return norm(terms);
    int sum = constant(0);
    for (const int term : terms) sum = binary(Op::Add, sum, power(abs(term), constant(p)));
    return power(sum, constant(1 / p.value));
  }

 private:
  Vec origin_;
};

}  // namespace crease
