// x ← x − α g/‖g‖. Each move has the length α, however steep f is.
#include "engine/dynamics/oracle.h"
#include "engine/dynamics/scales.h"
#include "engine/dynamics/schedule.h"

namespace crease {
namespace {

class Normalized final : public StepperOf<Normalized> {
 public:
  explicit Normalized(const RunRequest& request) : oracle_(request), length_(request, "step") {}

  [[nodiscard]] std::vector<std::string> lines() const override { return oracle_.lines({"x ← x − α_{k} g/‖g‖"}); }

  void advance(Step& step) override {
    const Vec g = oracle_.ask(step).gradient;
    if (oracle_.stopsAt(step, g) || g.isZero(0)) return;
    const double alpha = length_.at(step.k);
    const Vec to = step.x - alpha * g.stableNormalized();
    step.tell(oracle_.ownLine(), [&](Phase& phase) {
      phase.say("x ← # − # ⋅ # = #", step.x, alpha, g.stableNormalized(), to);
      phase.arrow(Role::Run, step.x, to);
    });
    step.moveTo(to, alpha / g.stableNorm());
  }

 private:
  Oracle oracle_;
  Schedule length_;
};

SettingValues suggest(const RunRequest& request) {
  return {{"step", defaultText(scalesOf(request).length / 8) + "/sqrt(k+1)"}};
}

}  // namespace

Method normalizedMethod() {
  return {.name = "normalized",
          .title = "Normalized subgradient method",
          .summary = "Moves a set distance against a subgradient.",
          .settings = Oracle::settings({{"step", automatic, "The length of the move, a formula in k = 0, 1, ..."}}),
          .stepper = Normalized::make,
          .family = "Subgradient steps",
          .suggest = suggest};
}

}  // namespace crease
