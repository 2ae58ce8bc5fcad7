#pragma once

#include "engine/basics/budget.h"
#include "engine/problem/objective.h"

// The average of f over the ball of radius δ around x. For a Lipschitz f it is C¹, and its gradient is the average of
// ∇f over the ball, so it lies in the Goldstein set. By the divergence theorem that gradient is also (d/δ) times the
// average of f(x + δw) w over unit vectors w, which is what gradient-free methods estimate.
namespace crease {

/// By quadrature. Throws InputError unless delta is positive, and DomainError if it meets a point without a value.
Subgradient ballAverage(const Objective& objective, const Vec& point, double delta, Budget& budget);

/// Fills a field with the average over so many points of each ball, and with its gradient by differences.
void sampleBallAverage(const Objective& objective, double delta, int points, Field& field, Budget& budget);

}  // namespace crease
