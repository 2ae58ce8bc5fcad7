#include "engine/layers/optional_layers.h"

namespace crease {

OptionalLayer goldsteinLayer();
OptionalLayer proximalLayer();

LayerGroup smoothingLayers() { return {"Goldstein and Moreau", {goldsteinLayer(), proximalLayer()}}; }

}  // namespace crease
