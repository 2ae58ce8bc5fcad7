#pragma once

#include <algorithm>
#include <memory>

#include "engine/dynamics/method.h"

namespace crease {

/// A run of the scene that has been computed.
struct ShownRun {
  int index = 0;  ///< Among the scene's runs.
  const Method* method = nullptr;
  RunRequest request;  ///< With complete settings, so that it can be run again.
  std::shared_ptr<const Trajectory> trajectory;
  std::vector<double> positions;  ///< Of each of its points, on the timeline.

  /// The last of its points that the timeline has reached.
  [[nodiscard]] size_t pointAt(double position) const {
    return std::max<ptrdiff_t>(std::ranges::upper_bound(positions, position) - positions.begin() - 1, 0);
  }
};

}  // namespace crease
