#include "engine/layers/optional_layers.h"

namespace crease {

OptionalLayer chainRuleLayer();
OptionalLayer autodiffFaultsLayer();
OptionalLayer sumRuleLayer();
OptionalLayer frechetLayer();
OptionalLayer derivativesLayer();
OptionalLayer lexicographicLayer();
OptionalLayer verdictLayer();

LayerGroup ruleLayers() {
  return {"Calculus at the probe",
          {chainRuleLayer(), autodiffFaultsLayer(), sumRuleLayer(), frechetLayer(), derivativesLayer(),
           lexicographicLayer(), verdictLayer()}};
}

}  // namespace crease
