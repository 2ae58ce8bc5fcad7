#include "engine/layers/optional_layers.h"

namespace crease {

OptionalLayer chainRuleLayer();
OptionalLayer frechetLayer();

LayerGroup ruleLayers() { return {"Calculus at the probe", {chainRuleLayer(), frechetLayer()}}; }

}  // namespace crease
