#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "engine/problem/objective.h"

namespace crease {

class Folding;

/// A function within a ball.
struct NearbyPart {
  const Objective* objective = nullptr;
  Vec centre = Vec::Zero();
  double radius = infinity;

  /// How far it is from a point to the ball's surface.
  [[nodiscard]] double roomAt(const Vec& point) const {
    return radius < infinity ? radius - (point - centre).norm() : radius;
  }
  [[nodiscard]] bool serves(const Vec& point) const { return roomAt(point) >= 0.1 * radius; }
};

/// Makes a kink of a long sum as cheap to cross as one of a short sum, by folding the sum in a ball that few kinks
/// meet. Each ball is cut from a larger one, so that a path through n kinks takes about n log n operations.
class Vicinity {
 public:
  /// A patch that serves the point, and lasts until the next call. It is all of the function if nothing can be gained.
  const NearbyPart& around(const Objective& whole, const Vec& point);
  /// The operations that patches have taken since this was last asked.
  double takeWork() { return std::exchange(work_, 0); }

 private:
  struct Level {
    NearbyPart patch;
    std::shared_ptr<const Objective> folded;
    std::shared_ptr<Folding> folding;  ///< Of the patch, for the next level.
  };

  std::vector<Level> levels_;  ///< From all of the function inwards.
  double work_ = 0;
};

}  // namespace crease
