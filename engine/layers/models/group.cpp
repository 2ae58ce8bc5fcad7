#include "engine/layers/optional_layers.h"

namespace crease {

LayerGroup modelLayers() { return {"Local models", {}}; }

}  // namespace crease
