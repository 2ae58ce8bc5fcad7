#pragma once

#include <memory>

#include <utility>
#include "engine/problem/objective.h"

namespace crease {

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

/// Makes a kink of a long sum as cheap to cross as one of a short sum. In a ball that few kinks meet, all the other
/// terms that are at most quadratic add up to one quadratic, exactly.
class Vicinity {
 public:
  /// A patch that serves the point, and lasts until the next call. It is all of the function if nothing can be gained.
  const NearbyPart& around(const Objective& whole, const Vec& point);
  /// The operations that patches have taken since this was last asked.
  double takeWork() { return std::exchange(work_, 0); }

 private:
  const Objective* whole_ = nullptr;
  std::shared_ptr<const Objective> folded_;
  NearbyPart patch_;
  double work_ = 0;
};

}  // namespace crease
