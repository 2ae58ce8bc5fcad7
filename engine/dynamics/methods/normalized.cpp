// x ← x − α g/‖g‖. Each move has the length α, however steep f is.
#include "engine/dynamics/first_order.h"
#include "engine/dynamics/scales.h"
#include "engine/dynamics/schedule.h"

namespace crease {
namespace {

class Normalized final : public StepperOf<Normalized> {
 public:
  explicit Normalized(const RunRequest& request) : core_(request), length_(request, "step") {}

  [[nodiscard]] std::vector<std::string> lines() const override {
    return core_.lines({"u = g/‖g‖", "x ← x − α_{k} u"});
  }

  void advance(Step& step) override {
    const Vec g = core_.ask(step).gradient;
    if (core_.stopsAt(step, g)) return;
    const Vec u = g.stableNormalized();
    const double alpha = length_.at(step.k);
    step.tell(core_.line(0), [&](Phase& phase) {
      phase.say(R"(‖g‖ = #,\quad u = #)", g.stableNorm(), u);
      phase.ball(Role::Sample, step.x, alpha);
    });
    core_.move(step, 1, alpha, u);
  }

 private:
  FirstOrder core_;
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
          .settings = Oracle::settings({stepSetting()}),
          .stepper = Normalized::make,
          .family = subgradientFamily,
          .handles = handlesConstraints,
          .suggest = suggest};
}

}  // namespace crease
