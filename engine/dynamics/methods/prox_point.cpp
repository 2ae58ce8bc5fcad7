// The model-based scheme with f as its own model: p is a global minimizer of f(u) + |u − x|² / (2λ).
#include "engine/dynamics/methods/model_based.h"

namespace crease {

Method proxPointMethod() {
  return {.name = "prox-point",
          .title = "Proximal point method",
          .summary = "Moves to a global minimizer of f plus a quadratic around the current point.",
          .settings = ModelBased::settings("0.25"),
          .stepper = [](const RunRequest& request) -> std::unique_ptr<Stepper> {
            return std::make_unique<ModelBased>(request, ModelKind::Exact, "{0}(u)");
          },
          .family = modelFamily,
          .handles = handlesConstraints,
          .suggest = [](const RunRequest& request) { return ModelBased::suggest(request, ModelKind::Exact); }};
}

}  // namespace crease
