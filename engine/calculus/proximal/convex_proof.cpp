#include "engine/calculus/proximal/convex_proof.h"

#include <algorithm>

#include "engine/calculus/models/curvature.h"
#include "engine/calculus/proximal/polish.h"
#include "engine/calculus/tape_of.h"
#include "engine/convex/min_norm.h"

namespace crease::proximal {
namespace {

bool isConvex(const Objective& function) {
  const Tape* tape = tapeOf(function);
  return tape != nullptr && models::curvatures(*tape, false).back().convex;
}

/// The minimizer is within λ dist(0, ∂φ) of any point.
bool atMinimizer(const Objective& function, Penalized& problem, const Minimizers& minimizers) {
  if (minimizers.all().size() != 1 || minimizers.all().front().held == Candidate::unpolished) return false;
  const Vec& point = minimizers.all().front().point;
  const double length = problem.lengthAt(point);
  const Vec pull = (point - problem.point) / problem.lambda;
  problem.spend(300);
  try {
    const std::unique_ptr<Germ> germ = function.germAt({point, 1e-14 * length * problem.axes()});
    const auto support = [&](const Vec& direction) -> Vec { return germ->toward({{direction}}).gradient + pull; };
    return problem.lambda * largest(minNorm(support).point) <= 1e-10 * length;
  } catch (const DomainError&) {
    return false;
  }
}

}  // namespace

bool provedByConvexity(const Objective& function, Penalized& problem, const Minimizers& minimizers) {
  return isConvex(function) && atMinimizer(function, problem, minimizers);
}

bool solvedAtCone(const Objective& function, Penalized& problem, Minimizers& minimizers) {
  const auto isCone = [](const Seam& seam) { return seam.cone >= 0; };
  if (std::ranges::none_of(function.seams(), isCone) || !isConvex(function)) return false;
  std::vector<Jet> jets;
  function.evaluate(problem.point, {}, jets);
  const double reach =
      std::fmax(problem.lambda * gradientOf(jets.back()).norm(), 1e-9 * problem.lengthAt(problem.point));
  polish(problem, problem.point, problem.cube(problem.point, 2 * reach), minimizers);
  return atMinimizer(function, problem, minimizers);
}

}  // namespace crease::proximal
