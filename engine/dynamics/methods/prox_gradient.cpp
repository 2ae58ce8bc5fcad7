// The model-based scheme with a linear model of the loss. On a kink its slope is the oracle's subgradient.
#include "engine/dynamics/methods/model_based.h"

namespace crease {

Method proxGradientMethod() {
  return {.name = "prox-gradient",
          .title = "Proximal gradient method",
          .summary = "Linearizes the loss, and keeps the added function r.",
          .settings = ModelBased::settings(automatic, {oracleSetting()}),
          .stepper = [](const RunRequest& request) -> std::unique_ptr<Stepper> {
            return std::make_unique<ModelBased>(request, ModelKind::ProxGradient, "{0}(x) + ⟨∇{0}(x), u − x⟩");
          },
          .family = modelFamily,
          .handles = handlesConstraints,
          .suggest = [](const RunRequest& request) { return ModelBased::suggest(request, ModelKind::ProxGradient); }};
}

}  // namespace crease
