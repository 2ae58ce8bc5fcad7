// The model-based scheme with Asi and Duchi's model. With no r and no X its step is the shorter of λ and Polyak's.
#include "engine/dynamics/methods/model_based.h"

namespace crease {

Method clippedMethod() {
  return {
      .name = "clipped",
      .title = "Clipped subgradient method",
      .summary = "Cuts the linear model off at a known lower bound, so that no step overshoots it.",
      .settings = ModelBased::settings(automatic, {{"optimum", "0", "A lower bound f* of the loss."}, oracleSetting()}),
      .stepper = [](const RunRequest& request) -> std::unique_ptr<Stepper> {
        return std::make_unique<ModelBased>(request, ModelKind::Clipped,
                                            R"(\operatorname{{max}}({0}(x) + ⟨∇{0}(x), u − x⟩,\ f^{{*}}))");
      },
      .family = modelFamily,
      .handles = handlesConstraints,
      .suggest = [](const RunRequest& request) { return ModelBased::suggest(request, ModelKind::Clipped); }};
}

}  // namespace crease
