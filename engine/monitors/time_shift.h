#pragma once

#include "engine/monitors/report.h"

// The iterates, joined by straight lines in the time t = Σα, are a curve x(t). If the steps tend to 0 and Σα = ∞, then
// as τ grows the shifted curve x(τ + ·) comes ever closer, over any fixed span of time, to *some* solution of
// −z' ∈ ∂f(z) + N_X(z). There is no rate, so there is no bound to draw.
namespace crease::monitors {

/// A shifted curve against the nearest of the solutions from its first point.
struct Shift {
  std::vector<Vec> curve;
  std::vector<Vec> solution;
  double gap = infinity;  ///< The largest distance between them at equal times.
  Vec onCurve = Vec::Zero();
  Vec onSolution = Vec::Zero();
  int solutions = 0;  ///< How many were compared. Where there are infinitely many, these are a selection.
};

/// Of a function that is linear between knots and constant beyond them.
template <class Value>
Value interpolated(const std::vector<double>& knots, const std::vector<Value>& values, double at) {
  const auto next = std::ranges::upper_bound(knots, at) - knots.begin();
  if (next == 0 || next == std::ssize(knots)) return next == 0 ? values.front() : values.back();
  const double share = (at - knots[next - 1]) / (knots[next] - knots[next - 1]);
  return values[next - 1] + share * (values[next] - values[next - 1]);
}

/// Over the times from `tau` to `tau + span`. Throws InputError if no solution starts there.
Shift shiftAt(const Subject& subject, double tau, double span, Budget& budget);

/// The gap as τ goes through the times of the iterates.
Report watchShifts(Subject& subject, double span);

}  // namespace crease::monitors
