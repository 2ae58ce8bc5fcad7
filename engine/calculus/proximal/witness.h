#pragma once

#include <optional>
#include <string>

#include "engine/calculus/proximal/minimizers.h"

// Evidence that φ has no lower bound. Each function returns it as a sentence, or nothing.
namespace crease::proximal {

/// Follows a ray as far as values can be computed, and offers its lowest point if it turns up again.
std::optional<std::string> fallAlongRay(Penalized& problem, const Vec& from, const Vec& direction,
                                        Minimizers& minimizers);

/// Follows the axes and the diagonals from the problem's point.
std::optional<std::string> fallAlongCompass(Penalized& problem, Minimizers& minimizers);

/// Approaches a box that is too small to split, and in which intervals find no lower bound.
std::optional<std::string> fallIntoPole(Penalized& problem, const Box& box, double resolution);

}  // namespace crease::proximal
