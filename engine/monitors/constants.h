#pragma once

#include <optional>

#include "engine/monitors/report.h"

// The hypotheses that theorems share, and their constants. These come from the function over a region, and the run only
// decides how large that region must be. Each function here throws Unmet if its hypothesis fails.
namespace crease::monitors {

/// The scene's box, grown in coarse steps until it holds the run, the `more` points, and a margin around them.
Box regionOf(const Subject& subject, std::span<const Vec> more = {}, double margin = 0);

/// L
Constant lipschitzOn(const Subject& subject, const Box& region);
/// ρ
Constant weakConvexityOn(const Subject& subject, const Box& region);
void requireConvex(const Subject& subject, const Box& region);
/// β, the Lipschitz constant of the gradient. Of its estimate and its proved bound, it prefers one up to `wanted`.
Constant smoothnessOn(const Subject& subject, const Box& region, double wanted);
/// X is convex, and holds the start.
void requireConvexSet(const Subject& subject, const Box& region);

struct Peak {
  double value = -infinity;
  Vec point = Vec::Zero();
};

/// The largest value found by seeded samples of the box and a local search from the best. NaN is passed over.
/// `cost` is the work of one value.
Peak highestOn(Subject& subject, const Box& box, double cost, const std::function<double(const Vec&)>& value);

/// The steps x ← x − α(g + ξ) of a run, each ending in X.
struct Steps {
  std::vector<double> alpha;   ///< For each point of the run.
  std::vector<double> radius;  ///< Of the ball that noise is drawn from. Empty without noise.
  bool normalized = false;     ///< g is scaled to length 1.
  bool batched = false;

  [[nodiscard]] bool random() const { return batched || !radius.empty(); }
  /// E‖ξ‖² for the noise from the ball.
  [[nodiscard]] double variance(int k, int dimension) const {
    return radius.empty() ? 0 : radius[k] * radius[k] * dimension / (dimension + 2);
  }
};

/// The setting `step` at each point of the run, for any method that has it.
std::vector<double> stepSizes(Subject& subject);
Steps subgradientSteps(Subject& subject, bool mayBeNormalized = false);

/// The root mean square, over the table's rows, of one row's subgradient, or of its difference from f's own.
Constant rowSpreadOn(Subject& subject, const Box& region, bool centred);

/// A bound on E‖g + ξ‖² at each step. It records its constants, and that a random run's bound is in expectation.
std::vector<double> secondMoments(Subject& subject, const Steps& steps, const Box& region, Report& report);

/// The sums of `term(t)` over t < k, for k from 0 to `count`.
std::vector<double> partialSums(int count, const std::function<double(int)>& term);

}  // namespace crease::monitors
