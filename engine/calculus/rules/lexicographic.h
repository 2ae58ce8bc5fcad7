#pragma once

#include "engine/basics/budget.h"
#include "engine/problem/problem.h"

// Nesterov's lexicographic derivative. The homogenization of f at x is its directional derivative, f⁽⁰⁾ = f'(x; ⋅), and
// f⁽ʲ⁾ is the homogenization of f⁽ʲ⁻¹⁾ at the direction uⱼ. Each is linear along one more direction than the last, so
// after a basis of them a linear function is left. Its gradient is the lexicographic subgradient.
namespace crease {

struct Homogenization {
  std::shared_ptr<const Objective> function;  ///< d ↦ f⁽ʲ⁾(d)
  std::shared_ptr<const Objective> model;     ///< y ↦ f(x) + f⁽ʲ⁾(y − x), which touches the graph of f.
  Subdifferential set;                        ///< ∂f⁽ʲ⁾(0). It lies in the one before.
};

struct Lexicographic {
  std::vector<Vec> directions;         ///< A basis.
  std::vector<Homogenization> stages;  ///< One more than there are directions.
  Vec subgradient;
};

/// A direction that is missing, or depends on those before it, gives way to the first axis that does not.
/// A direction runs along a kink if it does so to eleven digits.
Lexicographic lexicographic(const Problem& problem, const Vec& point, std::vector<Vec> directions, Budget& budget);

}  // namespace crease
