#include "engine/layers/optional_layers.h"

namespace crease {

LayerGroup stepLayers() { return {"Steps", {}}; }

}  // namespace crease
