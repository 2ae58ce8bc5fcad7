#pragma once

#include <span>
#include <vector>

#include "engine/dynamics/method.h"
#include "engine/tape/lanes.h"

namespace crease {

/// The plain subgradient method on a block of starts in SIMD lanes. It gives the iterates of one start at a time, to
/// rounding: a lane that comes near a kink repeats a short stretch with the exact oracle.
class LaneDescent {
 public:
  /// Whether the prepared request is for that method, on a formula, with nothing that changes its plain step.
  static bool fits(const Method& method, const RunRequest& request);

  /// `box` holds the starts.
  LaneDescent(const RunRequest& request, const Box& box, std::span<const double> moments);

  /// Writes the iterates at the moments, start after start. They are not finite for one that left the domain.
  void run(std::span<const Vec> starts, std::span<Vec> points, const Budget& budget) const;

 private:
  [[nodiscard]] Vec exactly(Vec point, int from, int to) const;

  const Objective& objective_;
  LaneProgram program_;
  std::span<const double> moments_;
  std::vector<double> steps_;
};

}  // namespace crease
