#include "engine/calculus/models/subproblem.h"

#include <Eigen/Cholesky>

#include "engine/calculus/nearest.h"

namespace crease {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();

Proximal solved(const Vec& point, double modelValue, const Vec& centre, double lambda) {
  const Vec gradient = (centre - point) / lambda;
  return {modelValue + gradient.dot(centre - point) / 2, {point}, gradient, false, true};
}

/// The affine piece at `point`. It is evaluated at the centre itself, so a far point costs it no digits.
Cut pieceAt(const Objective& model, const Vec& point, const Vec& centre) {
  thread_local std::vector<double> values;
  thread_local std::vector<Jet> jets;
  thread_local Branches branches;
  model.evaluate(point, {}, values);
  branches.clear();
  for (const Seam& seam : model.seams())
    branches.push_back(values[seam.function] > 0 ? positiveBranch : negativeBranch);
  model.evaluate(centre, branches, jets);
  return {jets.back().value, gradientOf(jets.back())};
}

/// Adds the piece at each trial point to the cuts, until it is among them.
std::optional<Vec> byCuttingPlanes(const Objective& model, const Vec& centre, double lambda, Budget& budget) {
  std::vector<Cut> cuts;
  Vec point = centre;
  for (int round = 0; round < 300; ++round) {
    budget.spend(6 * model.cost() + 200);
    const Cut cut = pieceAt(model, point, centre);
    if (!std::isfinite(cut.value) || !cut.slope.allFinite()) return {};
    if (std::ranges::count(cuts, cut) > 0) return point;
    cuts.push_back(cut);
    point = movedBy(centre, minimizeCuts(cuts, lambda).move);
  }
  return {};
}

/// Gives up at a kink, where the gradient never becomes small.
std::optional<Vec> byNewton(const Objective& model, const Vec& centre, double lambda, Budget& budget) {
  std::vector<Jet> jets;
  const auto probe = [&](const Vec& point) {
    budget.spend(4 * model.cost());
    model.evaluate(point, {}, jets);
    return Subgradient{jets.back().value + (point - centre).squaredNorm() / (2 * lambda),
                       gradientOf(jets.back()) + (point - centre) / lambda};
  };
  Vec point = centre;
  Subgradient here = probe(point);
  for (int round = 0, halvings = 0; round < 40 && halvings < 60; ++round) {
    budget.spend(16 * model.cost());
    const Mat curvature = model.hessian(point, {}) + Mat::Identity() / lambda;
    Vec step = -curvature.ldlt().solve(here.gradient);
    if (!step.allFinite()) return {};
    if (largest(step) <= 1e-11 * std::max(largest(point), largest(centre))) {
      // A step is also short next to a cone's tip, where the curvature is huge and changes fast.
      Vec end = point + step;
      const Vec aside = end + 1e-9 * (end - centre);
      const bool smooth = (model.hessian(aside, {}) + Mat::Identity() / lambda).isApprox(curvature, 1e-3);
      const double noise = 64 * epsilon * largest(curvature.cwiseAbs() * (point.cwiseAbs() + centre.cwiseAbs()));
      if (!smooth || !(largest(probe(end).gradient) <= noise)) return {};
      return end;
    }
    Subgradient next = probe(point + step);
    const auto accepted = [&] {
      return next.value < here.value || next.gradient.dot(step) <= -0.01 * here.gradient.dot(step);
    };
    for (; !accepted() && halvings < 60; ++halvings) next = probe(point + (step /= 2));
    point += step;
    here = next;
  }
  return {};
}

}  // namespace

Proximal minimizeModel(const LocalModel& model, const Vec& centre, double lambda,
                       std::span<const Constraint> constraints, Budget& budget) {
  const Objective& function = *model.function;
  const std::optional<Vec> point = model.polyhedral ? byCuttingPlanes(function, centre, lambda, budget)
                                   : model.convex   ? byNewton(function, centre, lambda, budget)
                                                    : std::nullopt;
  if (point && isFeasible(constraints, *point)) return solved(*point, function.value(*point), centre, lambda);
  return proximalMap(function, centre, lambda, budget, constraints);
}

Proximal modelStep(const Problem& problem, ModelKind kind, const Vec& point, double lambda, double optimum,
                   Budget& budget) {
  if (!problem.plus && (kind == ModelKind::ProxGradient || kind == ModelKind::Clipped)) {
    budget.spend(4 * problem.loss->cost());
    const auto [value, slope] = problem.loss->subgradient(point);
    const double floor = kind == ModelKind::Clipped ? optimum : -infinity;
    const double steepness = slope.stableNorm();
    const double length = steepness > 0 ? std::clamp((value - floor) / steepness / steepness, 0.0, lambda) : 0;
    Vec to = movedBy(point, -length * slope);
    if (!to.allFinite()) throw Overflow("The next iterate is too large to compute with.");
    if (kind == ModelKind::ProxGradient) to = nearestFeasible(problem, to, budget);
    if (isFeasible(problem.constraints, to))
      return solved(to, std::max(floor, value + slope.dot(to - point)), point, lambda);
  }
  if (kind != ModelKind::Exact) budget.spend(300 * problem.whole->cost() + 3000);
  return minimizeModel(localModel(problem, kind, point, optimum), point, lambda, problem.constraints, budget);
}

}  // namespace crease
