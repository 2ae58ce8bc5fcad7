#include "engine/layers/optional_layers.h"

namespace crease {

LayerGroup lineLayers() { return {"Slices", {}}; }

}  // namespace crease
