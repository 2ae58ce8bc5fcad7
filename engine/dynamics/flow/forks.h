#pragma once

#include <optional>
#include <vector>

#include "engine/dynamics/flow/descent.h"
#include "engine/dynamics/flow/plan.h"
#include "engine/dynamics/trajectory.h"

namespace crease {

/// Chooses the way wherever there are several, as the plan says, and records each such fork in the trajectory.
class Chooser {
 public:
  struct Choice {
    Way way;
    double lasts = infinity;  ///< After this time it wants to be asked again.
  };

  Chooser(const FlowPlan& plan, Trajectory& flow) : plan_(plan), flow_(flow) {}

  /// At the trajectory's last point, whose germ this is.
  Choice choose(Germ& germ);

 private:
  [[nodiscard]] bool stillAtLastFork() const;

  const FlowPlan& plan_;
  Trajectory& flow_;
  Vec intent_ = Vec::Zero();  ///< The velocity that was chosen at the last fork.
  double leavesAt_ = -1;      ///< The end of the wait there, while it lasts.
};

}  // namespace crease
