// The model-based scheme for f = h(c) with h convex and c smooth. Both are found from the formula.
#include "engine/dynamics/methods/model_based.h"

namespace crease {

Method proxLinearMethod() {
  return {.name = "prox-linear",
          .title = "Prox-linear method",
          .summary = "Keeps the convex outer function of f, and linearizes the smooth map inside it.",
          .settings = ModelBased::settings(automatic),
          .stepper = [](const RunRequest& request) -> std::unique_ptr<Stepper> {
            return std::make_unique<ModelBased>(request, ModelKind::ProxLinear,
                                                "h(c(x) + ∇c(x)(u − x)),\\quad {0} = h(c)");
          },
          .family = modelFamily,
          .handles = handlesConstraints,
          .suggest = [](const RunRequest& request) { return ModelBased::suggest(request, ModelKind::ProxLinear); }};
}

}  // namespace crease
