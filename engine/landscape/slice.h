#pragma once

#include <memory>

#include "engine/problem/objective.h"

namespace crease {

/// A plane across one axis of space. Its own coordinates are the other two, in order.
class SlicePlane {
 public:
  /// The box is flat along that axis.
  explicit SlicePlane(const Box& box);

  [[nodiscard]] Vec inSpace(const Vec& point) const;
  [[nodiscard]] Vec inPlane(const Vec& point) const { return {point[axes_[0]], point[axes_[1]], 0}; }
  /// The axis of space that one of the plane's is.
  [[nodiscard]] int axis(int own) const { return axes_[own]; }

 private:
  std::array<int, 2> axes_;
  Vec origin_;
};

/// A function of three variables on a plane, for drawing. It has no germs: subdifferentials belong to the whole.
std::shared_ptr<const Objective> restrictTo(const SlicePlane& plane, std::shared_ptr<const Objective> whole);

}  // namespace crease
