// x ← x − (f(x) − f*) g/‖g‖²: the nearest point at which the linear model of f has come down to the optimal value f*.
// On a sharp function it converges linearly.
#include <fmt/format.h>

#include "engine/basics/text.h"
#include "engine/dynamics/first_order.h"
#include "engine/dynamics/scales.h"
#include "engine/dynamics/schedule.h"

namespace crease {
namespace {

class Polyak final : public StepperOf<Polyak> {
 public:
  explicit Polyak(const RunRequest& request)
      : core_(request), optimum_(numberSetting(request, "optimum")), free_(request.problem->constraints.empty()) {}

  [[nodiscard]] std::vector<std::string> lines() const override {
    return core_.lines(
        {fmt::format("α_{{k}} = ({}(x) − f^{{∗}})/‖g‖^{{2}}", core_.sampled() ? "f_{S}" : "f"), "x ← x − α_{k} g"});
  }

  void advance(Step& step) override {
    const Subgradient here = core_.ask(step);
    const Vec& g = here.gradient;
    if (core_.stopsAt(step, g)) return;
    const double gap = here.value - optimum_;
    const double slope = g.stableNorm();
    const double alpha = gap > 0 && slope > 0 ? gap / slope / slope : 0;
    step.tell(core_.line(0), [&](Phase& phase) {
      if (alpha == 0) return phase.say(R"(f(x) = #,\quad f^{∗} = #,\quad α_{k} = 0)", here.value, optimum_);
      phase.say("α_{k} = (# − #)/#^{2} = #", here.value, optimum_, slope, alpha);
      phase.arrow(Role::Model, step.x, step.x - alpha * g).heights = {here.value, optimum_};
    });
    if (gap == 0 && free_ && !core_.sampled()) return step.stop(Status::Stationary, "The value equals the optimum.");
    if (gap < 0 && !core_.sampled())
      step.remark(fmt::format("At k = {} the value is below the setting optimum, so the step is zero.", step.k));
    core_.move(step, 1, alpha, g);
  }

 private:
  FirstOrder core_;
  double optimum_;
  bool free_;
};

/// The least value on a grid over the box, unless zero is close enough to be the true one.
SettingValues suggest(const RunRequest& request) {
  const int dimension = request.problem->dimension;
  Field field{request.box};
  std::fill_n(field.counts.begin(), dimension, dimension == 3 ? 17 : 65);
  request.objective().sample(field);
  double least = std::numeric_limits<double>::infinity();
  for (const double value : field.values) least = std::fmin(least, value);
  const Scales scales = scalesOf(request);
  if (!std::isfinite(least) || (least >= 0 && least < scales.length * scales.slope / 16)) return {};
  return {{"optimum", roundedText(least, 3)}};
}

}  // namespace

Method polyakMethod() {
  return {.name = "polyak",
          .title = "Polyak's step",
          .summary = "Steps to where the linear model reaches the optimal value.",
          .settings = Oracle::settings({{"optimum", "0", "The least value f* of the function."}}),
          .stepper = Polyak::make,
          .family = subgradientFamily,
          .handles = handlesConstraints,
          .suggest = suggest};
}

}  // namespace crease
