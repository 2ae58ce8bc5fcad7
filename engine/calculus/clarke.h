#pragma once

#include "engine/calculus/linearization.h"

namespace crease {

/// The Clarke subdifferential: the hull of the gradients of the pieces that have interior next to the point.
///
/// Most pieces fill an open cone of directions, and are the cells of the first level. The others lie between kinks that
/// are tangent, and are found by going a level deeper along each direction where kinks meet more than they must. A
/// regular function needs none of those. Kinks that still agree at twice their degree (at least the tenth order) count
/// as one.
Subdifferential clarkeSet(const Linearization& first, const std::vector<Rounded>& values, int dimension);

/// The limits of gradients at a point. The Clarke set is their hull.
struct LimitingGradients {
  std::vector<Vec> points;  ///< One for each piece whose gradient has a limit.
  std::vector<Vec> traced;  ///< Samples of those that fill a curve or a surface, at a cone's tip.
  bool complete = true;
};

/// Without the `hidden` pieces, which lie between tangent kinks, these are the lexicographic subgradients.
LimitingGradients limitingGradients(const Linearization& first, const std::vector<Rounded>& values, int dimension,
                                    bool hidden);

}  // namespace crease
