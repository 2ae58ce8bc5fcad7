// Two values along a random direction estimate, without bias, the gradient of f averaged over the δ-ball. That gradient
// lies in the Goldstein set (Lin, Zheng and Jordan).
#include <fmt/format.h>

#include "engine/dynamics/first_order.h"
#include "engine/dynamics/scales.h"
#include "engine/dynamics/schedule.h"

namespace crease {
namespace {

class GradientFree final : public StepperOf<GradientFree> {
 public:
  explicit GradientFree(const RunRequest& request)
      : batches_(request), landing_(request), alpha_(request, "step"), delta_(request, "delta") {
    (void)radiusAt(0);
  }

  [[nodiscard]] std::vector<std::string> lines() const override {
    std::vector<std::string> lines{
        R"(w = \text{a random unit vector})",
        fmt::format(R"(g = \frac{{d}}{{2δ}}({0}(x + δw) − {0}(x − δw))\,w)", batches_.sampled() ? "f_{S}" : "f"),
        "x ← x − α_{k} g"};
    if (batches_.sampled()) lines.insert(lines.begin(), batches_.line());
    return landing_.after(lines);
  }

  void advance(Step& step) override {
    const Batch batch = batches_.draw(step, 0);
    const int first = batches_.sampled() ? 1 : 0;
    const double delta = radiusAt(step.k);
    const Vec w = step.random().onSphere(step.dimension);
    const std::vector<Vec> ends{step.x + delta * w, step.x - delta * w};
    step.tell(first, [&](Phase& phase) {
      phase.say(R"(w = #,\quad δ = #)", w, delta);
      phase.ball(Role::Goldstein, step.x, delta);
      phase.path(Role::Sample, ends).stroke = Stroke::Dashed;
    });
    const double ahead = step.valueOf(*batch.problem->whole, ends[0]);
    const double behind = step.valueOf(*batch.problem->whole, ends[1]);
    if (std::isnan(ahead) || std::isnan(behind)) throw DomainError("The function is undefined at a point within δ.");
    const Vec g = step.dimension * (ahead - behind) / (2 * delta) * w;
    step.tell(first + 1, [&](Phase& phase) {
      phase.say("g = # ⋅ (# − #) ⋅ w = #", step.dimension / (2 * delta), ahead, behind, g);
      phase.dots(Role::Sample, ends);
      phase.vector(Role::Sample, g, "g");
    });
    const double alpha = alpha_.at(step.k);
    step.tell(first + 2, [&](Phase& phase) { FirstOrder::showMove(phase, step.x, alpha, g); });
    landing_.land(step, first + 3, step.x - alpha * g, alpha);
  }

 private:
  [[nodiscard]] double radiusAt(int k) const {
    const double delta = delta_.at(k);
    if (delta == 0) throw InputError(fmt::format("The setting delta must be positive, and is zero at k = {}.", k));
    return delta;
  }

  Batches batches_;
  Landing landing_;
  Schedule alpha_;
  Schedule delta_;
};

SettingValues suggest(const RunRequest& request) {
  const Scales scales = scalesOf(request);
  return {{"step", defaultText(scales.time() / 8) + "/sqrt(k+1)"}, {"delta", defaultText(scales.length / 20)}};
}

}  // namespace

Method gradientFreeMethod() {
  std::vector<Setting> settings{stepSetting(), {"delta", automatic, "How far δ the two values are from x."}};
  std::ranges::move(Batches::settings(), std::back_inserter(settings));
  return {.name = "gradient-free",
          .title = "Gradient-free method",
          .summary = "Estimates a gradient from two values along a random direction.",
          .settings = settings,
          .stepper = GradientFree::make,
          .family = samplingFamily,
          .handles = handlesConstraints,
          .suggest = suggest};
}

}  // namespace crease
