#include "engine/layers/optional_layers.h"

namespace crease {

OptionalLayer modelLayer();
OptionalLayer updateMapLayer();
OptionalLayer maxFunctionLayer();

LayerGroup modelLayers() { return {"Local models", {modelLayer(), updateMapLayer(), maxFunctionLayer()}}; }

}  // namespace crease
