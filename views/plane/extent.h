#pragma once

#include "views/stage.h"

namespace crease {

/// The box around the marks that a stage holds, as its projection measures them. Series can be long, so each layer is
/// measured once.
class Extent {
 public:
  /// Along an axis with no number, `lo` is above `hi`.
  Box of(const Picture& picture, const Stage& stage);

 private:
  std::array<bool, 3> logarithmic_{};
  std::map<Layer, Box> measured_;
};

/// The least `usual` × 1.5ⁿ that is `needed` or more. Growing in steps keeps axes still while the probe is dragged.
double grownInSteps(double usual, double needed);

}  // namespace crease
