#include "engine/layers/optional_layers.h"

namespace crease {

LayerGroup flowLayers() { return {"The flow", {}}; }

}  // namespace crease
