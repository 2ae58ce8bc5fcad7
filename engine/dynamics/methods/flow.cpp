#include "engine/calculus/nearest.h"
#include "engine/dynamics/flow/energy.h"
#include "engine/dynamics/method.h"

namespace crease {
namespace {

Fact forksOf(const Trajectory& flow) {
  std::vector<Facts> list;
  list.reserve(flow.forks.size());
  for (const Fork& fork : flow.forks) {
    list.push_back(
        {{"time", fork.time}, {"point", fork.point}, {"velocities", fork.velocities}, {"branch", fork.taken + 1.0}});
  }
  return {"forks", std::move(list)};
}

Trajectory audited(const RunRequest& request, const Site& start, const FlowPlan& plan, Budget& budget) {
  AuditedFlow audit = auditFlow(*request.problem, start, request.time, plan, budget);
  const double drop = audit.flow.values.front() - audit.flow.values.back();
  audit.flow.facts.push_back({"energy", Facts{{"drop", drop}, {"dissipated", audit.dissipated.back()}}});
  return std::move(audit.flow);
}

Trajectory run(const RunRequest& request, Budget& budget) {
  const FlowPlan plan = planOf(request.settings);
  const Site start = requireFeasible(*request.problem, request.start, "start");
  Trajectory flow = request.settings.at("audit") == "on"
                        ? audited(request, start, plan, budget)
                        : solveFlow(*request.problem, start, request.time, plan, budget);
  if (!flow.forks.empty()) flow.facts.push_back(forksOf(flow));
  return flow;
}

}  // namespace

Method flowMethod() {
  return {"flow",
          "Subgradient flow",
          "Solves −z' ∈ ∂f(z) + N_X(z): it crosses kinks, slides along them, and stops at a sharp minimum.",
          true,
          {{"branch", "1", "The way to take at each fork, as in 2,1. The first is the steepest.", {}, true},
           {"wait", "0", "How long to stay at a fork where staying is a solution too.", {}, true},
           {"field",
            "clarke",
            "The formal chain rule's field can stop where Clarke's does not, and then it does.",
            {"clarke", "formal"},
            true},
           {"audit", "off", "Reports both sides of the energy identity.", {"off", "on"}, true}},
          run};
}

}  // namespace crease
