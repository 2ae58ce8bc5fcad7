#pragma once

#include "engine/calculus/linearization.h"
#include "engine/problem/problem.h"

namespace crease {

/// The graph that a problem is spelled in. Throws InputError if it is not made of formulas.
const Graph& spellingOf(const Problem& problem);

/// A formula near a point: its germ, and the operations behind it, for all that depends on how it is spelled.
struct Expansion {
  /// Throws DomainError where the function is undefined, jumps or is not Lipschitz.
  Expansion(const Graph& graph, const Part& part, const Site& site);
  /// Of the problem's whole.
  Expansion(const Problem& problem, const Vec& point)
      : Expansion(spellingOf(problem), problem.whole, Site::at(point)) {}

  int dimension;
  std::unique_ptr<Germ> germ;
  Tape tape;
  std::vector<Rounded> values;
  Linearization first;
};

}  // namespace crease
