#pragma once

#include "engine/layers/query.h"

namespace crease {

/// Whether a preview must leave out what needs thousands of values of f however coarse it is. If so, it asks for more.
inline bool waitsForFullPass(const LayerQuery& query) {
  const bool waits = query.quick && query.objective.cost() > 1e4;
  if (waits) askForMore(query);
  return waits;
}

}  // namespace crease
