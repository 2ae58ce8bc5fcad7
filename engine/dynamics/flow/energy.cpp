#include "engine/dynamics/flow/energy.h"

#include <array>

#include "engine/problem/feasible.h"

namespace crease {
namespace {

/// Gauss's three nodes on [0, 1] and their weights. The rule is of order 6, one more than the steps.
const std::array<std::pair<double, double>, 3> gaussRule{
    {{0.5 - std::sqrt(0.15), 5.0 / 18}, {0.5, 8.0 / 18}, {0.5 + std::sqrt(0.15), 5.0 / 18}}};

double dissipatedIn(const Problem& problem, const Stride& stride) {
  if (stride.duration == 0) return 0;
  double mean = 0;
  for (const auto& [node, weight] : gaussRule)
    mean += weight * minNormOver(*problem.whole, problem.constraints, stride.siteAt(node)).point.squaredNorm();
  return mean * stride.duration;
}

}  // namespace

AuditedFlow auditFlow(const Problem& problem, const Site& start, double time, FlowPlan plan, Budget& budget) {
  std::vector<double> dissipated{0};
  plan.observer = [&](const Stride& stride) {
    budget.spend(600 * problem.whole->cost());
    dissipated.push_back(dissipated.back() + dissipatedIn(problem, stride));
  };
  Trajectory flow = solveFlow(problem, start, time, plan, budget);
  dissipated.resize(flow.points.size());
  return {std::move(flow), std::move(dissipated)};
}

}  // namespace crease
