#pragma once

#include <memory>
#include <vector>

#include "engine/dynamics/method.h"
#include "engine/geometry/critical.h"

namespace crease {

class Arrangement;

/// The starts from which the flow tends to a saddle: a critical point that is neither a minimum nor a maximum.
/// For a strict saddle, active or not, they are a thin set. For others they may fill a region.
class StableSet {
 public:
  /// `slope` is the length of a typical gradient in the box.
  StableSet(const Problem& problem, const Critical& critical, const Box& box, double slope);

  [[nodiscard]] const std::vector<CriticalPoint>& saddles() const { return saddles_; }
  /// Whether the flow from there ends at a saddle without leaving the box by more than its size.
  [[nodiscard]] bool holds(const Vec& start, Budget& budget) const;
  /// Trajectories that end at a saddle, found by running the flow backwards from next to it.
  [[nodiscard]] std::vector<std::vector<Vec>> curves(Budget& budget) const;

 private:
  [[nodiscard]] std::vector<Vec> seedsAt(const Arrangement& arrangement, const CriticalPoint& saddle,
                                         Budget& budget) const;
  [[nodiscard]] std::vector<Vec> ascent(const std::shared_ptr<const Problem>& reversed, const Vec& start,
                                        Budget& budget) const;
  [[nodiscard]] Trajectory flow(const std::shared_ptr<const Problem>& problem, const Vec& start, int round,
                                Budget& budget) const;

  std::shared_ptr<const Problem> problem_;
  Box box_;
  double crossing_;  ///< The time that a typical gradient takes to cross the box.
  std::vector<CriticalPoint> saddles_;
};

}  // namespace crease
