#include "engine/layers/optional_layers.h"

namespace crease {

LayerGroup geometryLayers() { return {"Strata and critical points", {}}; }

}  // namespace crease
