// The subgradient method on a random term of a mean. On a kink the terms' subgradients need not average to one of the
// mean's own, which is the subject of Le's subgradient sampling.
#include "engine/dynamics/methods/subgradient.h"

namespace crease {
namespace {

std::unique_ptr<Stepper> stepper(const RunRequest& request) {
  if (!request.problem->table && request.settings.at("noise") == "0") {
    throw InputError(
        "The stochastic method needs something to sample: mean(...) or sum(...) over a table, or the setting noise.");
  }
  return SubgradientSteps::make(request);
}

SettingValues suggest(const RunRequest& request) {
  SettingValues values = shrinkingSteps(request);
  values["batch"] = request.problem->table ? "1" : "all";
  return values;
}

}  // namespace

Method stochasticMethod() {
  return {.name = "stochastic",
          .title = "Stochastic subgradient method",
          .summary = "Steps against a subgradient of a few random rows of the table.",
          .settings = Oracle::settings({stepSetting(), optionalNoise()}, automatic),
          .stepper = stepper,
          .family = subgradientFamily,
          .handles = handlesConstraints,
          .suggest = suggest};
}

}  // namespace crease
