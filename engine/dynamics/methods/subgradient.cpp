// x ← x − α g.
#include "engine/dynamics/oracle.h"
#include "engine/dynamics/schedule.h"

namespace crease {
namespace {

class Plain final : public StepperOf<Plain> {
 public:
  explicit Plain(const RunRequest& request) : oracle_(request), alpha_(request, "step") {}

  [[nodiscard]] std::vector<std::string> lines() const override { return oracle_.lines({"x ← x − α_{k} g"}); }

  void advance(Step& step) override {
    const Vec g = oracle_.ask(step).gradient;
    if (oracle_.stopsAt(step, g)) return;
    const double alpha = alpha_.at(step.k);
    const Vec to = step.x - alpha * g;
    step.tell(oracle_.ownLine(), [&](Phase& phase) {
      phase.say("x ← # − # ⋅ # = #", step.x, alpha, g, to);
      phase.arrow(Role::Run, step.x, to);
    });
    step.moveTo(to, alpha);
  }

 private:
  Oracle oracle_;
  Schedule alpha_;
};

}  // namespace

Method subgradientMethod() {
  return {.name = "subgradient",
          .title = "Subgradient method",
          .summary = "Steps against a Clarke subgradient.",
          .settings = Oracle::settings({{"step", "0.1/sqrt(k+1)", "The step, a formula in k = 0, 1, ..."}}),
          .stepper = Plain::make,
          .family = "Subgradient steps"};
}

}  // namespace crease
