#pragma once

#include <optional>
#include <vector>

#include "engine/dynamics/flow/grip.h"

namespace crease {

/// The flow at one instant of a regime.
struct Moment {
  Site site;
  Vec velocity;
  double value = 0;
  /// For each guard: positive on the right side, zero within rounding of the seam, negative on the wrong side.
  std::vector<double> margins;
};

/// Nothing if the point cannot be brought back to the regime's stratum, or the piece is undefined there.
std::optional<Moment> momentAt(const Regime& regime, const Vec& point, const Vec& velocity);

/// A guard that is on the wrong side at `later`, or has reached its seam since `earlier`. Otherwise -1.
int breachedGuard(const Moment& earlier, const Moment& later);

/// A fraction of a step, at most 1, by which the first breach or chance to leave in it has happened. Intervals along
/// the step's cubic interpolant find a breach even if the step has jumped over it. Returns 1 if there is none before
/// the end.
double firstBreachWithin(const Regime& regime, Grip& grip, const Moment& from, const Moment& to, double duration);

}  // namespace crease
