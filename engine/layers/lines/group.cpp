#include "engine/layers/optional_layers.h"

namespace crease {

OptionalLayer fanLayer();
OptionalLayer lineSliceLayer();

LayerGroup lineLayers() { return {"Slices", {fanLayer(), lineSliceLayer()}}; }

}  // namespace crease
