#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/problem/problem.h"
#include "engine/tape/tape.h"

// The seams of a function and the boundaries of its constraints cut space into strata. Each stratum is given by smooth
// equations and inequalities, and the function is smooth along it.
namespace crease {

class Folding;

/// Names a stratum.
struct Pattern {
  Branches branches;         ///< Every switch is frozen. A cone is free, or at its tip.
  std::vector<int> active;   ///< The slots that vanish on it.
  std::vector<int> borders;  ///< The seams that may bound it, whose tests have their branch's sign on it.

  auto operator<=>(const Pattern&) const = default;
};

/// A stratum as nodes of a graph that has no switches.
struct Frozen {
  Graph graph;
  int value = -1;  ///< Equal to f on the stratum, though perhaps nowhere else.
  std::vector<int> equations;
  std::vector<int> conditions;  ///< Positive on the stratum.
};

/// A problem on one tape. Each constraint is one more seam, whose negative branch is feasible.
class Arrangement {
 public:
  /// Throws InputError unless the problem is made of formulas.
  explicit Arrangement(Problem problem);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] int dimension() const { return problem_.dimension; }
  /// Equal to f, but with the seams of the constraints too.
  [[nodiscard]] const Objective& objective() const { return *objective_; }
  [[nodiscard]] const Tape& tape() const { return *tape_; }
  /// The slot of f itself.
  [[nodiscard]] int valueSlot() const { return valueSlot_; }
  /// The constraint that a seam stands for, or null.
  [[nodiscard]] const Constraint* constraintAt(int seam) const;

  /// The seams through a site that f or X depends on there.
  [[nodiscard]] std::vector<int> seamsThrough(const Site& site) const;
  /// The slots that vanish on those seams, each once.
  [[nodiscard]] std::vector<int> functionsOf(std::span<const int> seams) const;
  /// The stratum on which `active` vanish, and all other tests have the signs that they have at the site.
  [[nodiscard]] Pattern patternAt(const Site& site, std::vector<int> active, std::span<const int> borders = {}) const;
  /// The seams at which a stratum would end, leaving out those of the `ignored` functions.
  [[nodiscard]] std::vector<int> bordersOf(const Pattern& pattern, const std::vector<int>& ignored) const;
  [[nodiscard]] bool allows(const Site& site) const;
  [[nodiscard]] Rounded valueAt(const Site& site) const;

  [[nodiscard]] Frozen freeze(const Pattern& pattern) const;
  /// A shorter problem that is the same within a box, if the folding of f finds one. `enclosure` is that of the box.
  [[nodiscard]] std::optional<Arrangement> folded(Folding& folding, const Box& box, const Enclosure& enclosure) const;

 private:
  [[nodiscard]] std::vector<Rounded> valuesAt(const Site& site) const;
  /// For each slot, whether it is one of those.
  [[nodiscard]] std::vector<bool> marked(const std::vector<int>& slots) const;

  Problem problem_;
  std::shared_ptr<const Objective> objective_;
  std::optional<Tape> tape_;
  int valueSlot_ = 0;
};

}  // namespace crease
