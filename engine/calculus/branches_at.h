#pragma once

#include "engine/problem/objective.h"

namespace crease {

/// The piece that the formula itself chooses at a point.
inline Branches branchesAt(const Objective& objective, const Vec& point) {
  thread_local std::vector<double> values;
  objective.evaluate(point, {}, values);
  Branches branches;
  for (const Seam& seam : objective.seams())
    branches.push_back(values[seam.function] > 0 ? positiveBranch : negativeBranch);
  return branches;
}

}  // namespace crease
