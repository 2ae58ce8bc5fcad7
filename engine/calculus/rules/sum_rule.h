#pragma once

#include <optional>

#include "engine/basics/budget.h"
#include "engine/problem/problem.h"

// The sum rule ∂(f₁ + f₂) ⊆ ∂f₁ + ∂f₂, and whether it loses anything at a point.
namespace crease {

/// A summand that has a kink at the point: `weight` times a node of the problem's graph.
struct SumTerm {
  int node = -1;
  double weight = 1;
  Subdifferential set;  ///< With the weight.
};

/// Tian and So's test for h − g, both convex and piecewise affine: the rule is exact if the subspaces parallel to ∂h
/// and ∂g share only 0. If both sets are sums of segments, as for a two-layer ReLU network, it is exact only then.
struct ParallelTest {
  int obstacle = -1;  ///< The first summand that keeps the test from applying, if any.
  std::string why;    ///< What is wrong with that one.
  int convex = 0;     ///< The dimension of par ∂h.
  int concave = 0;    ///< That of par ∂g.
  int shared = 0;     ///< That of their intersection.
};

struct SumRule {
  bool isSum = false;  ///< The formula has two summands or more.
  std::vector<SumTerm> kinked;
  Vec smooth = Vec::Zero();  ///< The gradient of all the others, which only shift the sets.
  Subdifferential sum;
  std::optional<Vec> excess;  ///< A point of the sum that is no subgradient. Without one the rule is exact.
  bool proved = true;         ///< False if the answer rests on sets that were only traced.
  ParallelTest parallel;
};

/// Takes the formula apart at its outermost sums, differences and constant factors. The problem's g and r stay whole.
SumRule sumRule(const Problem& problem, const Vec& point, Budget& budget);

}  // namespace crease
