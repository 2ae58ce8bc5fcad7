#pragma once

#include "engine/problem/objective.h"
#include "engine/tape/tape.h"

namespace crease::convexity {

/// What intervals prove about a box. Infinity means nothing.
struct Limits {
  double rho = infinity;  ///< No piece curves down by more.
  double slope = infinity;
  bool convexKinks = false;
};

/// `enclosure` is that of the box, for the objective whose tape this is.
Limits limitsOn(const Tape& tape, const Box& box, const Enclosure& enclosure, int dimension);

/// The least eigenvalue of a symmetric matrix, and its eigenvector. One that is only rounding counts as zero.
std::pair<double, Vec> leastCurvature(const Mat& hessian);

}  // namespace crease::convexity
