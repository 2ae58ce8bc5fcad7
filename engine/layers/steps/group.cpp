#include "engine/layers/optional_layers.h"

namespace crease {

OptionalLayer stepsLayer();
OptionalLayer magnifierLayer();

LayerGroup stepLayers() { return {"Steps", {stepsLayer(), magnifierLayer()}}; }

}  // namespace crease
