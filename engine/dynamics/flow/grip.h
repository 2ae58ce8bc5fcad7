#pragma once

#include <optional>

#include "engine/dynamics/flow/regime.h"

namespace crease {

/// How firmly a stratum holds the flow. It tells where a chance to leave may hide between the ends of a step.
class Grip {
 public:
  explicit Grip(const Regime& regime) : regime_(regime) {}

  /// Whether the flow, going from one site to the other within the box, may be let go on the way.
  /// On a kink of codimension 1 intervals decide that. Otherwise it compares the sharpness at the two sites with how
  /// much the gradients around the stratum can vary in the box.
  bool mayLetGo(const Box& box, const Site& from, const Site& to);
  /// Whether sliding has been proved around the point.
  [[nodiscard]] bool covers(const Vec& point) const { return secure_ && secure_->contains(point); }

 private:
  bool pushesBackIn(const Box& box);
  double variationIn(const Box& box);
  [[nodiscard]] double sharpnessAt(const Site& site) const;

  const Regime& regime_;
  std::optional<Box> secure_;
  Enclosure enclosure_;
};

}  // namespace crease
