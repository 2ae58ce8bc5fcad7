// x ← x − step(k) g, where g is the lexicographic subgradient: a true element of ∂f(x), however f is spelled.
#include "engine/dynamics/iteration.h"
#include "engine/dynamics/schedule.h"

namespace crease {
namespace {

Trajectory run(const RunRequest& request, Budget& budget) {
  Schedule step("step", request.settings.at("step"), request.problem->parameters);
  return iterate(request, budget, [&](int k, const Vec& point, const Vec& subgradient) -> std::optional<Move> {
    if (subgradient.isZero(0)) return {};
    const double length = step.at(k);
    return Move{point - length * subgradient, length};
  });
}

}  // namespace

Method subgradientMethod() {
  return {"subgradient",
          "Subgradient method",
          "Steps against a Clarke subgradient: the lexicographic one.",
          false,
          {{"step", "0.1/sqrt(k+1)", "The step, a formula in k = 0, 1, ..."}},
          run};
}

}  // namespace crease
