#include "engine/dynamics/iteration.h"

#include "engine/problem/objective.h"

namespace crease {

Trajectory iterate(const RunRequest& request, Budget& budget, const Update& update) {
  const Objective& objective = request.objective();
  Trajectory run;
  Vec point = request.start;
  double time = 0;
  for (int k = 0;; ++k) {
    Subgradient here;
    try {
      here = objective.subgradient(point);
    } catch (const DomainError& error) {
      if (k == 0) throw;
      // Where f has a value but no subgradient, the iterate still counts.
      if (const double value = objective.value(point); std::isfinite(value)) run.add(point, value, time);
      if (std::ssize(run.points) > request.steps) return run;
      const bool overflow = dynamic_cast<const Overflow*>(&error) != nullptr || !(largest(point) <= divergence);
      run.stop(overflow ? Status::Diverged : Status::LeftDomain, error.what());
      return run;
    }
    run.add(point, here.value, time);
    if (run.checkDivergence() || k == request.steps) return run;
    if (!budget.spend(4 * objective.cost() + 50)) {
      run.stop(Status::CutShort, "The run used up its budget of work.");
      return run;
    }
    const std::optional<Move> move = update(k, point, here.gradient);
    if (!move) {
      run.stop(Status::Stationary, "The subgradient is zero.");
      return run;
    }
    point = move->to;
    time += move->duration;
    if (!point.allFinite()) {
      run.stop(Status::Diverged, "The next iterate is too large to compute with.");
      return run;
    }
  }
}

}  // namespace crease
