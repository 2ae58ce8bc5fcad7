#include "engine/layers/optional_layers.h"

namespace crease {

OptionalLayer modelLayer();
OptionalLayer updateMapLayer();

LayerGroup modelLayers() { return {"Local models", {modelLayer(), updateMapLayer()}}; }

}  // namespace crease
