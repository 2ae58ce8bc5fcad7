// AdaGrad with a fading mean in place of the sum. The mean starts at zero, so the first moves are ten times the step.
#include "engine/dynamics/methods/scaling.h"
#include "engine/dynamics/scales.h"

namespace crease {
namespace {

class Rmsprop final : public StepperOf<Rmsprop> {
 public:
  explicit Rmsprop(const RunRequest& request)
      : core_(request), scaling_(request), decay_(fractionSetting(request, "decay")) {}

  [[nodiscard]] std::vector<std::string> lines() const override {
    return core_.lines({"v ← βv + (1 − β)g^{2}", R"(x ← x − α_{k} g/(\sqrt{v} + ε))"});
  }

  void advance(Step& step) override {
    const Vec g = core_.ask(step).gradient;
    if (core_.stopsAt(step, g)) return;
    scaling_.gather(core_, step, 0, g, decay_, 1 - decay_);
    scaling_.move(core_, step, 1, g);
  }

 private:
  FirstOrder core_;
  AxisScaling scaling_;
  double decay_;
};

SettingValues suggest(const RunRequest& request) { return {{"step", defaultText(scalesOf(request).length / 80)}}; }

}  // namespace

Method rmspropMethod() {
  return {.name = "rmsprop",
          .title = "RMSProp",
          .summary = "Scales each axis by a fading mean of its squared subgradients.",
          .settings = AxisScaling::settings({{"decay", "0.99", "The share β of v that is kept.", {}, true}}, "1e-8"),
          .stepper = Rmsprop::make,
          .family = momentumFamily,
          .handles = handlesConstraints,
          .suggest = suggest};
}

}  // namespace crease
