#include "engine/calculus/envelope/nearby.h"

#include <algorithm>

#include "engine/calculus/proximal/polish.h"
#include "engine/convex/min_norm.h"

namespace crease::envelope {
namespace {

using proximal::Candidate;
using proximal::Penalized;

constexpr int mostRounds = 8;

/// Whether the pull of the quadratic is a subgradient. Newton's method has shown that only along the kinks it held.
bool stationary(const Penalized& problem, const Candidate& candidate) {
  if (candidate.held == 0) return true;
  if (candidate.held == Candidate::unpolished) return false;
  const Vec pull = (problem.point - candidate.point) / problem.lambda;
  const double blur = 1e-13 * problem.lengthAt(candidate.point);
  try {
    const std::unique_ptr<Germ> germ = problem.objective.germAt({candidate.point, blur * problem.axes()});
    const Vec gap =
        minNorm([&](const Vec& direction) -> Vec { return germ->toward({{direction}}).gradient - pull; }).point;
    return largest(gap) <= 1e-9 * largest(pull) + blur / problem.lambda;
  } catch (const DomainError&) {
    return true;  // A cusp or an edge of the domain holds against any pull.
  }
}

Proximal resultOf(const Penalized& problem, const std::vector<Candidate>& best) {
  Proximal result{best.front().value.value, {}, {}};
  for (const Candidate& candidate : best) result.points.push_back(candidate.point);
  std::ranges::sort(result.points, std::ranges::lexicographical_compare);
  if (best.size() > 1) return result;
  const Vec move = problem.point - best.front().point;
  result.gradient = move / problem.lambda;
  if (best.front().held == 0 && largest(move) < 1e-6 * largest(problem.point)) {
    // So short a move has lost its digits, but the gradient of f has not.
    std::vector<Jet> jets;
    problem.objective.evaluate(best.front().point, {}, jets);
    const Vec slope = gradientOf(jets.back());
    if (largest(problem.lambda * slope - move) <= 1e-14 * largest(problem.point)) result.gradient = slope;
  }
  return result;
}

}  // namespace

std::optional<Proximal> proximalNear(const Objective& objective, const Vec& point, double lambda, const Vec& start,
                                     Box around) {
  Budget unlimited;
  Penalized problem(objective, point, lambda, unlimited);
  proximal::Minimizers minimizers(problem);
  minimizers.offer(start);
  Vec from = start;
  for (int round = 0; round < mostRounds; ++round) {
    polish(problem, from, around, minimizers);
    if (minimizers.all().empty()) return {};
    if (stationary(problem, minimizers.all().front())) return resultOf(problem, minimizers.all());
    // Something outside the box is in the way, if the best point has not moved on.
    const Vec best = minimizers.best().point;
    around = Box{best, best}.grown(around.size() * (best == from ? 1.5 : 0.5));
    from = best;
  }
  return {};
}

}  // namespace crease::envelope
