#include "engine/dynamics/methods/subgradient.h"

#include "engine/dynamics/scales.h"

namespace crease {

SubgradientSteps::SubgradientSteps(const RunRequest& request) : core_(request, true), alpha_(request, "step") {
  const auto noise = request.settings.find("noise");
  if (noise != request.settings.end() && noise->second != "0") noise_.emplace(request, "noise");
}

std::vector<std::string> SubgradientSteps::lines() const {
  if (!noise_) return core_.lines({"x ← x − α_{k} g"});
  return core_.lines({R"(ν = \text{a random point of the ball of radius }σ)", "x ← x − α_{k}(g + ν)"});
}

void SubgradientSteps::advance(Step& step) {
  const Vec g = core_.ask(step).gradient;
  if (!noise_) {
    if (!core_.stopsAt(step, g)) core_.move(step, 0, alpha_.at(step.k), g);
    return;
  }
  const double radius = noise_->at(step.k);
  const Vec nu = radius * step.random().inBall(step.dimension);
  step.tell(core_.line(0), [&](Phase& phase) {
    phase.say(R"(σ = #,\quad ν = #)", radius, nu);
    phase.gradientBall(Role::Memory, g, radius);
    phase.vector(Role::Memory, g + nu, "g + ν", g);
  });
  core_.move(step, 1, alpha_.at(step.k), g + nu);
}

Setting optionalNoise() {
  return {"noise", "0", "The radius of a ball from which noise is added, a formula in k.", {}, true};
}

SettingValues shrinkingSteps(const RunRequest& request) {
  return {{"step", defaultText(scalesOf(request).time() / 6) + "/sqrt(k+1)"}};
}

Method subgradientMethod() {
  return {.name = "subgradient",
          .title = "Subgradient method",
          .summary = "Steps against a subgradient. It is projected with constraints, and proximal with a term r.",
          .settings = Oracle::settings({stepSetting("0.1/sqrt(k+1)"), optionalNoise()}),
          .stepper = SubgradientSteps::make,
          .family = subgradientFamily,
          .handles = handlesConstraints,
          .suggest = [](const RunRequest& request) -> SettingValues {
            return {{"step", defaultText(scalesOf(request).time() / 12)}};
          }};
}

}  // namespace crease
