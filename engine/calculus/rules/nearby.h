#pragma once

#include "engine/calculus/rules/stationarity.h"

// Tests of stationarity that look at the closed ball of radius δ around a point. They ignore constraints.
namespace crease {

/// Near-approximate stationary: some point of the ball is ε-stationary.
struct NearVerdict : Verdict {
  Vec point;            ///< The best that was found.
  double distance = 0;  ///< From zero to its Clarke set.
};

/// A search for a Clarke-stationary point, which finds one or says how far there is none.
struct RobustTest {
  std::optional<Vec> found;
  double ruledOut = 0;  ///< There is none nearer than this. If it is δ, there is none in the ball.
  bool exact = false;   ///< That comes from a list of all the affine pieces in the ball, and not from intervals.
};

struct NearbyStationarity {
  NearVerdict near;
  HullVerdict goldstein;  ///< dist(0, conv ∂f(x + δB)) ≤ ε
  RobustTest robust;
};

/// Throws DomainError if f is undefined, jumps or is not Lipschitz in the ball.
NearbyStationarity nearbyStationarity(const Objective& objective, const Vec& point, double delta, double epsilon,
                                      Budget& budget);

}  // namespace crease
