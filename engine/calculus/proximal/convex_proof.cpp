#include "engine/calculus/proximal/convex_proof.h"

#include <algorithm>

#include "engine/calculus/folding.h"
#include "engine/calculus/models/curvature.h"
#include "engine/calculus/proximal/polish.h"
#include "engine/calculus/tape_of.h"
#include "engine/convex/min_norm.h"
#include "engine/problem/feasible.h"

namespace crease::proximal {
namespace {

constexpr size_t fewKinks = 24;

models::Curvature curvatureOf(const Objective& function) {
  const Tape* tape = tapeOf(function);
  return tape != nullptr ? models::curvatures(*tape, false).back() : models::Curvature();
}

bool troublesIntervals(const Objective& function) {
  const Tape* tape = tapeOf(function);
  for (int slot = 0; tape != nullptr && slot < tape->size(); ++slot) {
    if ((*tape)[slot].op == Op::Norm || (*tape)[slot].op == Op::Power) return true;
  }
  return false;
}

/// The ellipsoid method, which takes as many gradients however many kinks there are. Returns a small box that holds the
/// minimizer, if the convex φ has it within `reach` of the point.
Box narrowed(Penalized& problem, double reach) {
  const double n = std::max(problem.dimension, 2);
  Vec centre = problem.point;
  Mat axes = (reach * problem.axes()).asDiagonal();
  const auto extent = [&] { return Vec(axes.rowwise().stableNorm()); };
  std::vector<Jet> jets;
  // A sum that is folded around the minimizer has the same one.
  const Objective* function = &problem.objective;
  std::shared_ptr<const Objective> folded;
  double foldedAt = reach;
  for (int round = 0; round < 70 * n * n && largest(extent()) > 1e-7 * reach; ++round) {
    if (const Tape* tape = tapeOf(*function);
        tape != nullptr && tape->seams().size() > 10 * Folding::fewestSeams && largest(extent()) < foldedAt / 16) {
      foldedAt = largest(extent());
      problem.spend(50 * function->cost() / problem.objective.cost());
      const Box box = Box{centre, centre}.grown(extent());
      if (auto shorter = Folding(*tape, tape->size() - 1).within(box, problem.dimension))
        function = (folded = std::move(shorter)).get();
    }
    problem.spend(4 * function->cost() / problem.objective.cost());
    function->evaluate(centre, {}, jets);
    const Vec slope = gradientOf(jets.back()) + (centre - problem.point) / problem.lambda;
    const Vec normal = (axes.transpose() * slope.stableNormalized()).stableNormalized();
    if (!normal.allFinite() || normal.isZero(0)) return problem.cube(centre, 1e-7 * reach);
    const Vec across = axes * normal;
    centre -= across / (n + 1);
    axes = n / std::sqrt(n * n - 1) * (axes - (1 - std::sqrt((n - 1) / (n + 1))) * across * normal.transpose());
  }
  return Box{centre, centre}.grown(extent());
}

/// The normals of the tight constraints that are convex. Leaving the others out only makes X larger.
NormalCone convexNormals(std::span<const Constraint> constraints, const Site& site) {
  std::vector<Constraint> convex;
  for (const Constraint& constraint : constraints) {
    const models::Curvature curvature = curvatureOf(*constraint.function);
    if (constraint.equality ? curvature.affine() : curvature.convex) convex.push_back(constraint);
  }
  return normalCone(convex, site);
}

}  // namespace

bool ConvexProof::holds() const {
  const std::vector<Candidate>& best = minimizers.all();
  if (best.size() != 1 || best.front().held == Candidate::unpolished || !curvatureOf(function).convex) return false;
  const double length = problem.lengthAt(best.front().point);
  const Site site{best.front().point, 1e-14 * length * problem.axes()};
  const Vec pull = (site.point - problem.point) / problem.lambda;
  // The minimizer is within λ dist(0, ∂φ) of any point.
  const auto negligible = [&](const Vec& slope) { return problem.lambda * largest(slope) <= 1e-10 * length; };
  problem.spend(300);
  try {
    const std::unique_ptr<Germ> germ = function.germAt(site);
    const auto support = [&](const Vec& direction) -> Vec { return germ->toward({{direction}}).gradient + pull; };
    if (negligible(minNorm(support).point)) return true;
    const NormalCone cone = convexNormals(constraints, site);
    if (cone.generators.empty()) return false;
    std::vector<Vec> slopes = germ->clarke().vertices;
    for (Vec& slope : slopes) slope += pull;
    return negligible(minNormOver(slopes, cone).point);
  } catch (const DomainError&) {
    return false;
  }
}

bool ConvexProof::holdsAtOnce() const {
  const bool crowded = constraints.empty() && function.seams().size() > fewKinks;
  if ((!crowded && !troublesIntervals(function)) || !curvatureOf(function).convex) return false;
  std::vector<Jet> jets;
  function.evaluate(problem.point, {}, jets);
  const double reach =
      std::fmax(problem.lambda * gradientOf(jets.back()).norm(), 1e-9 * problem.lengthAt(problem.point));
  if (crowded) {
    const Box box = narrowed(problem, 2 * reach);
    bool proved = false;
    polish(problem, nearestIn(box, problem.point), box, minimizers, [&] { return proved = holds(); });
    return proved;
  }
  polish(problem, problem.point, problem.cube(problem.point, 2 * reach), minimizers);
  return holds();
}

}  // namespace crease::proximal
