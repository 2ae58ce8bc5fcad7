#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/problem/objective.h"

namespace crease {

class LaneProgram;
class Tape;

/// Fills a field from the objective's tape, in SIMD lanes on every core. Lanes on a kink go to the exact oracle.
void sampleInLanes(const Objective& objective, const Tape& tape, Field& field);

/// Evaluates a function at many scattered points, in SIMD lanes if it is a formula. Threads may share it.
class BulkEvaluator {
 public:
  /// Making one costs a few hundred plain evaluations, and then a point costs this share of one.
  static constexpr double share = 1.0 / 16;

  /// For `subgradients` it needs a box that holds the points.
  explicit BulkEvaluator(const Objective& objective, const std::optional<Box>& box = {});

  /// They have the same bits as those of `Objective::value`.
  [[nodiscard]] std::vector<double> values(std::span<const Vec> points) const;
  /// The lexicographic ones. Throws as `Objective::subgradient` does.
  [[nodiscard]] std::vector<Vec> subgradients(std::span<const Vec> points) const;

 private:
  /// The value and then the partial derivatives, `count` in all. They are NaN where lanes cannot tell.
  [[nodiscard]] std::vector<std::vector<double>> outputs(std::span<const Vec> points, int count) const;

  const Objective& objective_;
  std::shared_ptr<const LaneProgram> program_;
};

}  // namespace crease
