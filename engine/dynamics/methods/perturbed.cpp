// The subgradient method with uniform noise, which escapes active strict saddles (Davis, Drusvyatskiy and Jiang).
#include "engine/dynamics/methods/subgradient.h"
#include "engine/dynamics/scales.h"

namespace crease {
namespace {

SettingValues suggest(const RunRequest& request) {
  SettingValues values = shrinkingSteps(request);
  values["noise"] = defaultText(scalesOf(request).slope / 2);
  return values;
}

}  // namespace

Method perturbedMethod() {
  return {.name = "perturbed",
          .title = "Perturbed subgradient method",
          .summary = "Adds a random vector from a ball to each subgradient, and so escapes saddles.",
          .settings = Oracle::settings({stepSetting(), {"noise", automatic, "The ball's radius σ, a formula in k."}}),
          .stepper = SubgradientSteps::make,
          .family = subgradientFamily,
          .handles = handlesConstraints,
          .suggest = suggest};
}

}  // namespace crease
