#include "engine/monitors/time_shift.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/calculus/nearest.h"
#include "engine/dynamics/flow/solve.h"
#include "engine/monitors/constants.h"
#include "engine/monitors/guarantees.h"

namespace crease::monitors {
namespace {

constexpr size_t mostSolutions = 16;
constexpr ptrdiff_t mostKnots = 4000;
/// Keeps the curve of gaps to some hundreds of points.
constexpr double workOfShift = 1e6;

/// The iterates within the span, with their times from its beginning.
Trajectory shifted(const Trajectory& run, double tau, double span) {
  const auto first = std::ranges::upper_bound(run.times, tau) - run.times.begin();
  const auto end = std::ranges::lower_bound(run.times, tau + span) - run.times.begin();
  Trajectory part;
  part.add(interpolated(run.times, run.points, tau), 0, 0);
  // An odd stride shows both sides of a zigzag.
  for (auto k = first; k < end; k += (end - first) / mostKnots * 2 + 1) part.add(run.points[k], 0, run.times[k] - tau);
  part.add(interpolated(run.times, run.points, tau + span), 0, span);
  return part;
}

Shift compared(const Trajectory& curve, const Trajectory& flow) {
  Shift shift{curve.points, flow.points, -1};
  for (const Trajectory* knots : {&curve, &flow}) {
    for (const double time : knots->times) {
      const Vec here = interpolated(curve.times, curve.points, time);
      const Vec there = interpolated(flow.times, flow.points, time);
      if ((here - there).stableNorm() <= shift.gap) continue;
      shift.gap = (here - there).stableNorm();
      shift.onCurve = here;
      shift.onSolution = there;
    }
  }
  return shift;
}

/// The other ways at the forks that the plan left open, and where one may stay, some times of leaving.
void addAlternatives(const FlowPlan& plan, const Trajectory& flow, double span, std::vector<FlowPlan>& plans) {
  for (size_t at = plan.branches.size(); at < flow.forks.size() && plans.size() < mostSolutions; ++at) {
    const std::vector<Vec>& ways = flow.forks[at].velocities;
    const bool mayStay = std::ranges::any_of(ways, [](const Vec& way) { return way.isZero(0); });
    for (int way = 0; way < std::ssize(ways); ++way) {
      FlowPlan other = plan;
      other.branches.resize(at, 0);
      other.branches.push_back(way);
      if (way > 0) plans.push_back(other);
      if (!mayStay || plan.wait > 0 || ways[way].isZero(0)) continue;
      for (const double share : {0.25, 0.5, 0.75}) {
        other.wait = share * span;
        plans.push_back(other);
      }
    }
  }
}

void requireApproximation(Subject& subject) {
  requireMinimizing(subject);
  const std::array<std::string_view, 7> methods{"subgradient",   "perturbed",   "stochastic", "prox-point",
                                                "prox-gradient", "prox-linear", "clipped"};
  if (std::ranges::count(methods, subject.method.name) == 0)
    throw Unmet(fmt::format("the steps of '{}' are not steps of the inclusion", subject.method.name));
  regionOf(subject);
  const Decay decay(subject);
  if (!decay.vanishes()) throw Unmet("the steps do not tend to 0, so the gap need not");
  if (decay.summable(1)) throw Unmet("Σα < ∞, so τ cannot grow without end");
}

}  // namespace

Shift shiftAt(const Subject& subject, double tau, double span, Budget& budget) {
  const Trajectory curve = shifted(subject.run, tau, span);
  const Vec& from = curve.points.front();
  const Site start = subject.problem.constraints.empty() ? Site::at(from)
                                                         : computedSite(nearestFeasible(subject.problem, from, budget));
  std::vector<FlowPlan> plans{{.tolerance = 1e-8}};
  Shift nearest;
  size_t tried = 0;
  for (; tried < std::min(plans.size(), mostSolutions) && (tried == 0 || !budget.spent()); ++tried) {
    const FlowPlan plan = plans[tried];
    const Trajectory flow = solveFlow(subject.problem, start, span, plan, budget);
    if (flow.status != Status::Finished && flow.status != Status::Stationary) continue;
    if (Shift shift = compared(curve, flow); shift.gap < nearest.gap) nearest = std::move(shift);
    addAlternatives(plan, flow, span, plans);
  }
  if (nearest.curve.empty())
    throw Unmet("the flow from " + subject.pointText(from) + " could not be followed for that long");
  nearest.solutions = static_cast<int>(tried);
  return nearest;
}

Report watchShifts(Subject& subject, double span) {
  const Report blank{.title = "Gap to the flow",
                     .statement = R"(\max_{t ≤ T}‖x(τ + t) − z(t)‖ → 0\text{ as }τ → ∞)",
                     .up = R"(\text{gap})"};
  return complete(blank, [&](Report& report) {
    const std::vector<double>& times = subject.run.times;
    const auto end = std::ranges::upper_bound(times, times.back() - span) - times.begin();

    report.measure(subject.sample(static_cast<int>(end), workOfShift, [&](int k, Trial& trial) {
      return Row{shiftAt(subject, times[k], span, trial.budget).gap};
    }));
    requireApproximation(subject);
  });
}

}  // namespace crease::monitors
