// Each axis divides its step by the root of the sum of its squared subgradients, so steps only ever shrink.
#include "engine/dynamics/methods/scaling.h"
#include "engine/dynamics/scales.h"

namespace crease {
namespace {

class Adagrad final : public StepperOf<Adagrad> {
 public:
  explicit Adagrad(const RunRequest& request) : core_(request), scaling_(request) {}

  [[nodiscard]] std::vector<std::string> lines() const override {
    return core_.lines({"v ← v + g^{2}", R"(x ← x − α_{k} g/(\sqrt{v} + ε))"});
  }

  void advance(Step& step) override {
    const Vec g = core_.ask(step).gradient;
    if (core_.stopsAt(step, g)) return;
    scaling_.gather(core_, step, 0, g, 1, 1);
    scaling_.move(core_, step, 1, g);
  }

 private:
  FirstOrder core_;
  AxisScaling scaling_;
};

SettingValues suggest(const RunRequest& request) { return {{"step", defaultText(scalesOf(request).length / 8)}}; }

}  // namespace

Method adagradMethod() {
  return {.name = "adagrad",
          .title = "AdaGrad",
          .summary = "Scales each axis by the sum of its squared subgradients.",
          .settings = AxisScaling::settings({}, "1e-10"),
          .stepper = Adagrad::make,
          .family = momentumFamily,
          .handles = handlesConstraints,
          .suggest = suggest};
}

}  // namespace crease
