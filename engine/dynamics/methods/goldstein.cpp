// Goldstein's conceptual method. If g is the shortest vector of ∂_δ f(x), a move of δ against it lowers f by at least
// δ‖g‖, for any Lipschitz f. No oracle of single subgradients can give that g: here it comes from the formula.
#include "engine/calculus/goldstein.h"

#include <fmt/format.h>

#include "engine/dynamics/first_order.h"
#include "engine/dynamics/scales.h"
#include "engine/dynamics/schedule.h"

namespace crease {
namespace {

class GoldsteinSteps final : public StepperOf<GoldsteinSteps> {
 public:
  explicit GoldsteinSteps(const RunRequest& request)
      : f_(request.problem->whole.objective),
        delta_(request, "delta"),
        epsilon_(nonnegativeSetting(request, "epsilon")) {
    if (delta_.at(0) == 0) throw InputError("The setting 'delta' must be positive.");
  }

  [[nodiscard]] std::vector<std::string> lines() const override {
    return {R"(G = \operatorname{conv}\,∂f(x + δB))", R"(g = \text{the shortest vector of }G)",
            R"(\text{if }‖g‖ ≤ ε\text{, stop})", "x ← x − δ g/‖g‖"};
  }

  void advance(Step& step) override {
    const double delta = delta_.at(step.k);
    const GoldsteinSet set = goldsteinSet(*f_, step.x, delta, step.budget);
    step.charge(1, 0);
    if (!set.complete) step.noteDoubt(fmt::format("At k = {} the search of the ball was cut short.", step.k));
    const Vec& g = set.minNorm;
    const double slope = g.stableNorm();
    step.tell(0, [&](Phase& phase) {
      phase.say("δ = #", delta);
      phase.ball(Role::Goldstein, step.x, delta);
      phase.hull(Role::Goldstein, set.vertices).curved = set.curved;
    });
    step.tell(1, [&](Phase& phase) {
      phase.say("g = #", g);
      phase.vector(Role::MinNorm, g, "g");
    });
    step.tell(2, [&](Phase& phase) { phase.compare("‖g‖", slope, epsilon_); });
    if (slope <= epsilon_) return step.stop(Status::Stationary, "The Goldstein set holds a vector no longer than ε.");
    const Vec to = step.x - delta / slope * g;
    step.tell(3, [&](Phase& phase) {
      phase.say(R"(f\text{ drops by }#\text{, of a promised }δ‖g‖ = #)", step.value - f_->value(to), delta * slope);
      phase.arrow(Role::Run, step.x, to);
    });
    step.moveTo(to, delta / slope);
  }

 private:
  std::shared_ptr<const Objective> f_;
  Schedule delta_;
  double epsilon_;
};

SettingValues suggest(const RunRequest& request) {
  const Scales scales = scalesOf(request);
  return {{"delta", defaultText(scales.length / 10)}, {"epsilon", defaultText(scales.slope * 1e-6)}};
}

}  // namespace

Method goldsteinMethod() {
  return {.name = "goldstein",
          .title = "Goldstein's method",
          .summary = "Moves δ against the shortest vector in the hull of all subgradients within δ.",
          .settings = {{"delta", automatic, "The ball's radius δ, a formula in k = 0, 1, ..."},
                       {"epsilon", automatic, "It stops at a vector no longer than this."}},
          .stepper = GoldsteinSteps::make,
          .family = samplingFamily,
          .suggest = suggest};
}

}  // namespace crease
