#pragma once

#include <optional>

#include "engine/calculus/proximal.h"

namespace crease::envelope {

/// About how many operations `proximalNear` takes.
inline double nearbyCost(const Objective& objective) { return 150 * (objective.cost() + 15); }

/// The proximal map, given that the proximal points are in or near the box `around`. It is a local search, and gives
/// nothing unless it ends at a stationary point.
std::optional<Proximal> proximalNear(const Objective& objective, const Vec& point, double lambda, const Vec& start,
                                     Box around);

/// The envelope's lexicographic subgradient, which comes from the last proximal point.
inline Vec slopeOf(const Proximal& prox, const Vec& point, double lambda) {
  return prox.gradient.value_or((point - prox.points.back()) / lambda);
}

}  // namespace crease::envelope
