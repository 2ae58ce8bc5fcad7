#include "engine/layers/optional_layers.h"

namespace crease {

OptionalLayer feasibleLayer();
OptionalLayer portraitLayer();
OptionalLayer branchesLayer();

LayerGroup flowLayers() { return {"The flow", {feasibleLayer(), portraitLayer(), branchesLayer()}}; }

}  // namespace crease
