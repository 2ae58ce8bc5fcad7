// Fading means m of the subgradients and v of their squares. Both start at zero, and dividing by the weight gathered so
// far makes up for that.
#include "engine/dynamics/methods/scaling.h"
#include "engine/dynamics/scales.h"

namespace crease {
namespace {

class Adam final : public StepperOf<Adam> {
 public:
  explicit Adam(const RunRequest& request)
      : core_(request),
        scaling_(request),
        first_(fractionSetting(request, "momentum")),
        second_(fractionSetting(request, "decay")) {}

  [[nodiscard]] std::vector<std::string> lines() const override {
    return core_.lines({"m ← β_{1}m + (1 − β_{1})g", "v ← β_{2}v + (1 − β_{2})g^{2}",
                        R"(M = m/(1 − {β_{1}}^{k+1}),\quad V = v/(1 − {β_{2}}^{k+1}))",
                        R"(x ← x − α_{k} M/(\sqrt{V} + ε))"});
  }

  void advance(Step& step) override {
    const Vec g = core_.ask(step).gradient;
    if (m_.isZero(0) && core_.stopsAt(step, g)) return;
    const Vec before = std::exchange(m_, Vec(first_ * m_ + (1 - first_) * g));
    step.tell(core_.line(0), [&](Phase& phase) {
      phase.say("m ← # ⋅ # + # ⋅ # = #", first_, before, 1 - first_, g, m_);
      phase.vector(Role::Memory, m_, "m");
    });
    scaling_.gather(core_, step, 1, g, second_, 1 - second_);
    const Vec mean = m_ / (1 - std::pow(first_, step.k + 1));
    const double bias = 1 - std::pow(second_, step.k + 1);
    step.tell(core_.line(2), [&](Phase& phase) {
      const Vec sizes = (scaling_.squares() / bias).cwiseSqrt();
      phase.say(R"(M = #,\quad \sqrt{V} = #)", mean, sizes);
      phase.erased = {"m", R"(\sqrt{v})"};
      showSizes(phase, sizes, R"(\sqrt{V})");
      phase.vector(Role::Memory, mean, "M");
    });
    scaling_.move(core_, step, 3, mean, bias);
  }

 private:
  FirstOrder core_;
  AxisScaling scaling_;
  double first_;
  double second_;
  Vec m_ = Vec::Zero();
};

SettingValues suggest(const RunRequest& request) { return {{"step", defaultText(scalesOf(request).length / 25)}}; }

}  // namespace

Method adamMethod() {
  return {.name = "adam",
          .title = "Adam",
          .summary = "Momentum, with each axis scaled by a fading mean of its squared subgradients.",
          .settings = AxisScaling::settings({{"momentum", "0.9", "The share β₁ of m that is kept."},
                                             {"decay", "0.999", "The share β₂ of v that is kept.", {}, true}},
                                            "1e-8"),
          .stepper = Adam::make,
          .family = momentumFamily,
          .handles = handlesConstraints,
          .suggest = suggest};
}

}  // namespace crease
