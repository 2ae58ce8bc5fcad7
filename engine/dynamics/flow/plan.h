#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/problem/objective.h"

namespace crease {

class Regime;

/// One step of the integrator, for those who need more of the solution than its ends.
struct Stride {
  double duration;
  std::function<Site(double fraction)> siteAt;  ///< As accurate as the step itself.
};

/// Which solution to follow, and how closely.
struct FlowPlan {
  std::vector<int> branches;  ///< The way to take at each fork, from 0. At later forks it takes the first.
  double wait = 0;            ///< How long it stays at a fork where staying is a solution.
  bool formal = false;        ///< The field is the formal chain rule's, not Clarke's.

  double tolerance = 1e-10;       ///< Relative, in one step.
  double fewestSteps = 128;       ///< The path is drawn through its steps.
  double longestStep = infinity;  ///< A distance.
  /// Asked after each step whether the rest of the path is not wanted.
  std::function<bool(const Vec& point, const Regime& regime)> enough;
  /// Told of each step before its end is added to the path.
  std::function<void(const Stride&)> observer;
};

}  // namespace crease
