#pragma once

#include <span>

#include "engine/basics/geometry.h"

namespace crease {

/// The first of the points that are farthest in a direction. There must be one.
inline const Vec& farthestOf(std::span<const Vec> points, const Vec& direction) {
  const Vec* best = &points.front();
  double record = best->dot(direction);
  for (const Vec& point : points) {
    if (const double height = point.dot(direction); height > record) {
      record = height;
      best = &point;
    }
  }
  return *best;
}

}  // namespace crease
