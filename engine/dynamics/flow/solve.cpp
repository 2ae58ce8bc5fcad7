#include "engine/dynamics/flow/solve.h"

#include <fmt/format.h>

#include "engine/basics/text.h"
#include "engine/calculus/continuation.h"
#include "engine/dynamics/flow/forks.h"
#include "engine/dynamics/flow/integrator.h"
#include "engine/dynamics/flow/walls.h"

namespace crease {
namespace {

constexpr int mostStalls = 100;
constexpr int mostRegimes = 100'000;

class Solver {
 public:
  Solver(const Problem& problem, double time, const FlowPlan& plan, Trajectory& flow, Budget& budget)
      : walls_(problem),
        chooser_(plan, flow),
        time_(time),
        plan_(plan),
        flow_(flow),
        budget_(budget),
        seams_(std::ssize(problem.whole->seams())) {}

  /// Follows one regime, and returns where the next starts.
  std::optional<Site> advance(const Site& site) {
    const NearbyPart& patch = vicinity_.around(walls_.around(site), site.point);
    const Objective& objective = *patch.objective;
    const std::unique_ptr<Germ> germ = objective.germAt(site);
    const auto [way, lasts] = chooser_.choose(*germ);
    const Regime regime(objective, site, *germ, way);
    budget_.spend(300 * objective.cost() + vicinity_.takeWork());
    const double until = std::min(time_, flow_.times.back() + lasts);
    Integrator integrator(regime, patch, site, until, plan_, flow_, budget_);
    legs_.push_back(integrator.leg());
    if (way.velocity.isZero(0)) return rest(site, way, until);

    std::optional<Site> next = integrator.run(shortest_);
    legs_.back() = integrator.leg();
    if (!next && until < time_ && flow_.times.back() == until) {
      next = integrator.site();
      legs_.back().lastJumps = regime.jumps(*next);
    }
    noteProgress(integrator.elapsed());
    if (takeBackSlip(1e-6 * std::max(largest(site.point), legs_.back().length))) {
      flow_.stop(Status::CutShort, "The flow cannot be kept in X past this point, where its normals degenerate.");
    } else if (next && (std::ssize(legs_) >= mostRegimes + 2 * seams_ ||
                        stalls_ > mostStalls + std::max(seams_, std::ssize(objective.seams())))) {
      flow_.stop(Status::CutShort, "The flow met more kinks than its budget allows.");
    }
    return flow_.status == Status::Finished ? next : std::nullopt;
  }

  [[nodiscard]] const std::vector<Leg>& legs() const { return legs_; }

 private:
  std::optional<Site> rest(const Site& site, const Way& way, double until) {
    if (flow_.times.back() < until) {
      if (plan_.observer) plan_.observer({0, {}});
      flow_.add(site.point, flow_.values.back(), until);
    }
    if (until < time_) return site;
    if (legs_.size() == 1 || legs_[legs_.size() - 2].endsInTime) {
      flow_.stop(Status::Stationary, way.formal    ? "The formal chain-rule field holds 0 here, though ∂f does not."
                                     : way.lingers ? "It stays here, though it could also descend."
                                                   : "No direction descends from here.");
    }
    return {};
  }

  /// Drops the last points if they are outside X, and says whether there were any.
  bool takeBackSlip(double allowance) {
    const size_t count = flow_.points.size();
    while (flow_.points.size() > 1 && walls_.breached(flow_.points.back(), allowance)) flow_.points.pop_back();
    flow_.values.resize(flow_.points.size());
    flow_.times.resize(flow_.points.size());
    return flow_.points.size() < count;
  }

  /// First order cannot settle a tangency, and the regime chosen there may break at once. Then it is made to last a
  /// little longer each time, until the choice is clear.
  void noteProgress(double elapsed) {
    const Leg& leg = legs_.back();
    const bool stuck = leg.length <= 1e-14 * largest(leg.point) || elapsed <= std::max(2 * shortest_, 1e-15 * time_);
    const double moment = std::max(elapsed, 1e-16 * largest(leg.point) / leg.firstVelocity.norm());
    shortest_ = stuck ? std::min(4 * moment, 1e-6 * time_) : 0;
    stalls_ = elapsed <= 2e-6 * time_ && leg.length <= 1e-7 * largest(leg.point) ? stalls_ + 1 : 0;
  }

  Walls walls_;
  Vicinity vicinity_;
  Chooser chooser_;
  double time_;
  const FlowPlan& plan_;
  Trajectory& flow_;
  Budget& budget_;
  ptrdiff_t seams_;
  std::vector<Leg> legs_;
  double shortest_ = 0;
  int stalls_ = 0;
};

}  // namespace

FlowPlan planOf(const SettingValues& settings) {
  FlowPlan plan{.wait = parseNumber(settings.at("wait"), "the time to wait"),
                .formal = settings.at("field") == "formal"};
  if (plan.wait < 0) throw InputError("The time to wait cannot be negative.");
  for (const std::string& part : split(settings.at("branch"), ',')) {
    const double way = parseNumber(part, "a branch");
    if (way < 1 || way > 1e6 || way != std::floor(way))
      throw InputError(fmt::format("The branches at a fork are numbered 1, 2, 3 and so on, so '{}' is none.", part));
    plan.branches.push_back(static_cast<int>(way) - 1);
  }
  return plan;
}

Trajectory solveFlow(const Problem& problem, const Site& start, double time, const FlowPlan& plan, Budget& budget) {
  Trajectory flow;
  const Problem continued = continuedBeyondX(problem);
  flow.add(start.point, continued.whole->subgradient(start.point).value, 0);
  Solver solver(continued, time, plan, flow, budget);
  try {
    for (std::optional<Site> site = start; site;) site = solver.advance(*site);
  } catch (const Overflow& error) {
    flow.stop(Status::Diverged, error.what());
  } catch (const DomainError& error) {
    flow.stop(Status::LeftDomain, error.what());
  }
  flow.events = eventsOf(solver.legs(), time);
  if (flow.status == Status::CutShort)
    std::erase_if(flow.events, [&](const Event& event) { return event.time > flow.times.back(); });
  // The walls add their rounding to the values.
  for (size_t at = 1; !problem.constraints.empty() && at < flow.points.size(); ++at) {
    if (const double value = problem.whole->value(flow.points[at]); std::isfinite(value)) flow.values[at] = value;
  }
  return flow;
}

}  // namespace crease
