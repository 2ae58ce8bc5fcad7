#pragma once

#include <functional>
#include <optional>

#include "engine/dynamics/method.h"

namespace crease {

struct Move {
  Vec to;
  double duration;  ///< How much of the flow's time the move stands for.
};

/// The next iterate after step k's `point`, or nothing if the method is stationary there.
using Update = std::function<std::optional<Move>(int k, const Vec& point, const Vec& subgradient)>;

/// The loop that methods with steps share: it records the iterates, and stops one that diverges or leaves the domain.
Trajectory iterate(const RunRequest& request, Budget& budget, const Update& update);

}  // namespace crease
