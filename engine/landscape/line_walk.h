#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/basics/budget.h"
#include "engine/basics/marks.h"
#include "engine/problem/objective.h"

namespace crease {

/// The points origin + t × direction, for t in `span`.
struct LineSpan {
  Vec origin = Vec::Zero();
  Vec direction = Vec::UnitX();
  Range span;

  [[nodiscard]] Vec at(double t) const { return origin + t * direction; }
  /// The least difference in t that is worth telling apart: a few ulps of the largest coordinate.
  [[nodiscard]] double grain() const {
    return 0x1p-50 * std::max({std::abs(span.lo), std::abs(span.hi), largest(origin) / largest(direction)});
  }
};

/// A stretch of a line, and what intervals say about f there.
struct LineCell {
  enum Kind : std::uint8_t {
    Smooth,
    Void,      ///< f has no finite value.
    Doubtful,  ///< It is as narrow as rounding allows, and f may have a corner, a jump or a hole in it.
    Unresolved
  };
  Range span;
  Kind kind = Smooth;
  bool unbounded = false;
  bool mayJump = false;
  int function = -1;                        ///< That of a seam which crosses it.
  std::shared_ptr<const Objective> folded;  ///< If not null, a shorter sum that is f in the cell and well beyond.
};

/// What is worth resolving.
struct LineScale {
  int cells = 1;  ///< To begin with, evenly spaced.
  Range heights;
  double pixel = 1;  ///< In the values of f.
  double slope = 1;  ///< A typical one.
};

/// Covers the span with cells, in order. A cell is cut while a seam may cross it, f may be undefined in it, or its
/// chord may be off by a part of a pixel. So a spike is found however thin it is, which no sampling can promise.
std::vector<LineCell> walkLine(const Objective& objective, const LineSpan& line, const LineScale& scale,
                               Budget& budget);

/// About the operations that each of the first cells takes, before it is cut.
double firstCellCost(const Objective& objective, const LineSpan& line);

}  // namespace crease
