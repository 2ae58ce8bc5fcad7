#include "engine/dynamics/methods/momentum.h"

#include "engine/dynamics/scales.h"

namespace crease {

std::vector<std::string> MomentumSteps::lines() const {
  return core_.lines({"m ← βm + g", lookAhead_ ? "x ← x − α_{k}(g + βm)" : "x ← x − α_{k} m"});
}

void MomentumSteps::advance(Step& step) {
  const Vec g = core_.ask(step).gradient;
  if (m_.isZero(0) && core_.stopsAt(step, g)) return;
  const double beta = beta_.at(step.k);
  const double alpha = alpha_.at(step.k);
  const Vec before = std::exchange(m_, Vec(beta * m_ + g));
  step.tell(core_.line(0), [&](Phase& phase) {
    phase.say("m ← # ⋅ # + # = #", beta, before, g, m_);
    phase.vector(Role::Memory, m_, {}, g).stroke = Stroke::Dashed;
    phase.vector(Role::Memory, m_, "m");
  });
  const Vec coasting = beta * (lookAhead_ ? m_ : before);
  core_.move(step, 1, alpha, coasting + g, [&](Phase& phase) {
    const Vec corner = step.x - alpha * coasting;
    phase.arrow(Role::Memory, step.x, corner).stroke = Stroke::Dashed;
    phase.arrow(Role::Sample, corner, corner - alpha * g).stroke = Stroke::Dashed;
  });
}

Method momentumMethod() {
  return {.name = "momentum",
          .title = "Heavy ball",
          .summary = "Steps against a fading sum of all subgradients so far.",
          .settings = Oracle::settings({stepSetting(), {"momentum", "0.9", "The share β of m that is kept."}}),
          .stepper = MomentumSteps::make,
          .family = momentumFamily,
          .handles = handlesConstraints,
          .suggest = [](const RunRequest& request) -> SettingValues {
            return {{"step", defaultText(scalesOf(request).time() / 40) + "/sqrt(k+1)"}};
          }};
}

}  // namespace crease
