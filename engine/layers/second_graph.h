#pragma once

#include "engine/basics/marks.h"

namespace crease {

/// The heights that the graph spans when it holds a second surface in that role. What touches f from below needs room
/// under the least value, or at a minimizer nothing would be left of it.
inline Range heightsWith(Role role, const Range& heights) {
  const bool under = role == Role::Minorant || role == Role::Envelope || role == Role::Model;
  return {under ? heights.lo - 0.3 * (heights.hi - heights.lo) : heights.lo, heights.hi};
}

}  // namespace crease
