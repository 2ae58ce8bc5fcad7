#pragma once

#include <memory>
#include <vector>

#include "engine/formula/weighted_sum.h"
#include "engine/problem/objective.h"
#include "engine/tape/interval.h"
#include "engine/tape/tape.h"

namespace crease {

/// Shortens a long sum within a box. Its terms that have no kink there and are at most quadratic add up to one
/// quadratic, exactly.
class Folding {
 public:
  /// It pays for no fewer seams than this.
  static constexpr size_t fewestSeams = 50;

  Folding(const Tape& tape, int sum) : tape_(&tape), terms_(summandsOf(tape, sum)) {}

  /// Writes the `others` of the tape's slots into the graph as they are, and then the short sum, and returns their
  /// nodes. `bounds` are those of the slots over the box. Returns none if most terms would be left as they are.
  std::vector<int> write(const Box& box, const std::vector<Dual<Interval>>& bounds, std::vector<int> others,
                         Graph& graph);
  /// The short sum as a function of so many variables, or else null.
  std::shared_ptr<const Objective> within(const Box& box, int dimension);

 private:
  const Tape* tape_;
  std::vector<Summand> terms_;
  // Shared with shorter tapes, these would be cleared anew for each box.
  std::vector<Dual<Interval>> bounds_;
  std::vector<Dual<Rounded>> jets_;
};

}  // namespace crease
