// z' ∈ −∂f(z). Between events the flow obeys one smooth law, a regime. At each event it takes the regime that descends
// most steeply, so it crosses a kink, slides along it or stops, and never chatters.
#include "engine/dynamics/flow/integrator.h"
#include "engine/dynamics/method.h"

namespace crease {
namespace {

constexpr int mostStalls = 100;
constexpr size_t mostRegimes = 100'000;

void followRegimes(const RunRequest& request, Budget& budget, Trajectory& flow, std::vector<Leg>& legs) {
  double shortest = 0;
  int stalls = 0;
  for (std::optional<Site> site = Site::at(request.start); site;) {
    const Regime regime(request.objective(), *site);
    budget.spend(300 * request.objective().cost());
    Integrator integrator(regime, *site, request.time, flow, budget);
    flow.unique = flow.unique && regime.start().unique;
    if (regime.start().velocity.isZero(0)) {
      if (legs.empty() || legs.back().endsInTime) flow.stop(Status::Stationary, "No direction descends from here.");
      legs.push_back(integrator.leg());
      if (flow.times.back() < request.time) flow.add(site->point, flow.values.back(), request.time);
      return;
    }
    legs.push_back(integrator.leg());
    site = integrator.run(shortest);
    legs.back() = integrator.leg();

    // First order cannot settle a tangency, and the regime chosen there may break at once. Then it is made to last a
    // little longer each time, until the choice is clear.
    const Leg& leg = legs.back();
    const bool stuck = leg.length <= 1e-14 * largest(leg.point) ||
                       integrator.elapsed() <= std::max(2 * shortest, 1e-15 * request.time);
    const double moment = std::max(integrator.elapsed(), 1e-16 * largest(leg.point) / leg.firstVelocity.norm());
    shortest = stuck ? std::min(4 * moment, 1e-6 * request.time) : 0;
    stalls = integrator.elapsed() <= 2e-6 * request.time && leg.length <= 1e-7 * largest(leg.point) ? stalls + 1 : 0;
    if (site && (legs.size() >= mostRegimes || stalls > mostStalls + std::ssize(request.objective().seams()))) {
      flow.stop(Status::CutShort, "The flow met more kinks than its budget allows.");
      return;
    }
  }
}

Trajectory run(const RunRequest& request, Budget& budget) {
  Trajectory flow;
  flow.add(request.start, request.objective().subgradient(request.start).value, 0);
  std::vector<Leg> legs;
  try {
    followRegimes(request, budget, flow, legs);
  } catch (const Overflow& error) {
    flow.stop(Status::Diverged, error.what());
  } catch (const DomainError& error) {
    flow.stop(Status::LeftDomain, error.what());
  }
  flow.events = eventsOf(legs, request.time);
  return flow;
}

}  // namespace

Method flowMethod() {
  return {"flow",
          "Subgradient flow",
          "Solves z' ∈ −∂f(z): it crosses kinks, slides along them, and stops at a sharp minimum.",
          true,
          {},
          run};
}

}  // namespace crease
