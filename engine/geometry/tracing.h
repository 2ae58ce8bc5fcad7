#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/geometry/scale.h"

namespace crease {

/// The point of a curve near a guess, or nothing beyond the curve's end.
using Corrector = std::function<std::optional<Vec>(const Vec& guess)>;

/// Follows a curve both ways from a point on it, to its ends or until it closes. It goes straight through crossings.
/// `tangent` and the longest `step` are in sides of the box. A chord is off by less than a twentieth of its length.
std::vector<Vec> traceCurve(const Vec& start, const Vec& tangent, double step, const Scale& scale,
                            const Corrector& correct);

/// Near a cusp its two branches cannot be told apart, so that the trace of one may stop short. Where an end of one
/// curve heads for an end of the other, alongside it, this takes it there. The two may be one curve.
void closeCusps(std::vector<Vec>& first, std::vector<Vec>& second, const Scale& scale);

/// Whether a point lies on a traced curve, as far as its chords can tell.
bool liesOn(const std::vector<Vec>& curve, const Vec& point, const Scale& scale);

}  // namespace crease
