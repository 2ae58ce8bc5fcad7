#include "engine/layers/optional_layers.h"

namespace crease {

OptionalLayer stepsLayer();

LayerGroup stepLayers() { return {"Steps", {stepsLayer()}}; }

}  // namespace crease
