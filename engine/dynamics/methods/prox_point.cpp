// x ← x + damping (prox(x) − x), where prox(x) is a global minimizer of f(u) + |u − x|² / (2 step(k)).
#include <fmt/format.h>

#include "engine/calculus/proximal.h"
#include "engine/dynamics/iteration.h"
#include "engine/dynamics/schedule.h"

namespace crease {
namespace {

Trajectory run(const RunRequest& request, Budget& budget) {
  Schedule step("step", request.settings.at("step"), request.problem->parameters);
  Schedule damping("damping", request.settings.at("damping"), request.problem->parameters);
  Status ending = Status::Stationary;
  std::string reason;
  std::string doubt;
  std::string choice;
  Trajectory result = iterate(request, budget, [&](int k, const Vec& point, const Vec&) -> std::optional<Move> {
    const double lambda = step.at(k);
    const double weight = damping.at(k);
    if (lambda == 0) return Move{point, 0};
    const Proximal prox = proximalMap(request.objective(), point, lambda, budget);
    if (prox.unbounded) {
      ending = Status::Diverged;
      reason = fmt::format("There is no proximal point at k = {}: {}", k, prox.note);
      return {};
    }
    if (budget.spent() && !prox.certified) {
      ending = Status::CutShort;
      reason = "The run used up its budget of work.";
      return {};
    }
    if (!prox.certified && doubt.empty())
      doubt = fmt::format("The step at k = {} is the first that is not certified. {}", k, prox.note);
    if (prox.points.size() > 1 && choice.empty())
      choice =
          fmt::format("At k = {} there are several proximal points, and the lexicographically largest is taken.", k);
    // A fixed point does not end the run, since a later, longer step may leave it.
    const Vec& to = prox.points.back();
    return Move{weight == 1 ? to : Vec(point + weight * (to - point)), weight * lambda};
  });
  if (!reason.empty()) result.stop(ending, reason);
  result.unique = choice.empty();
  result.certified = doubt.empty();
  for (const std::string& remark : {choice, doubt}) {
    if (!remark.empty()) result.note += (result.note.empty() ? "" : " ") + remark;
  }
  return result;
}

}  // namespace

Method proxPointMethod() {
  return {"prox-point",
          "Proximal point method",
          "Moves to a global minimizer of f plus a quadratic around the current point.",
          false,
          {{"step", "0.25", "The proximal parameter λ, a formula in k = 0, 1, ..."},
           {"damping", "1", "The weight of the new point, a formula in k."}},
          run};
}

}  // namespace crease
