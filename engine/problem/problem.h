#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "engine/problem/objective.h"

namespace crease {

class Graph;
class Random;
struct Fit;
struct Table;

/// One function of a problem.
struct Part {
  std::shared_ptr<const Objective> objective;  ///< Null if the problem has no such part.
  int node = -1;                               ///< In the problem's graph. −1 if it is not a formula.

  explicit operator bool() const { return objective != nullptr; }
  const Objective& operator*() const { return *objective; }
  const Objective* operator->() const { return objective.get(); }
};

/// Feasible points make `function` at most zero, or for an equality zero.
struct Constraint {
  Part function;
  bool equality = false;
  std::string text;  ///< As it was read.
};

/// To minimize f − g + r over X.
struct Problem {
  int dimension = 1;
  Part whole;     ///< f − g + r, less the tilt. Values and sets are its own.
  Part loss;      ///< The whole without r.
  Part positive;  ///< The whole without g: the h of a split h − g.
  Part minus;     ///< g
  Part plus;      ///< r
  std::vector<Constraint> constraints;
  int maxOver = -1;  ///< The axis that is maximized over, if any.
  Vec tilt = Vec::Zero();

  std::shared_ptr<const Graph> graph;        ///< Null if the problem is not made of formulas.
  std::map<std::string, double> parameters;  ///< Formulas in settings may use them too.
  std::shared_ptr<const Table> table;        ///< Null unless a formula runs over one.
  std::shared_ptr<const Fit> fit;            ///< Null unless f itself does.
  /// The problem on those rows of the table alone, with sums scaled up to the whole table.
  std::function<Problem(const std::vector<int>& rows)> onRows;
  /// The problem on so many new samples. Empty unless the table is one of samples.
  std::function<Problem(int rows, Random& random)> afresh;

  /// A function with no parts and no constraints.
  static Problem of(const std::shared_ptr<const Objective>& objective) {
    return {objective->dimension(), {objective}, {objective}, {objective}};
  }
};

}  // namespace crease
