#include "engine/layers/optional_layers.h"

namespace crease {

OptionalLayer feasibleLayer();
OptionalLayer maxFunctionLayer();
OptionalLayer portraitLayer();
OptionalLayer branchesLayer();

// Maximizers often lie on the edge of X, so they are drawn after it.
LayerGroup flowLayers() {
  return {"The flow", {feasibleLayer(), maxFunctionLayer(), portraitLayer(), branchesLayer()}};
}

}  // namespace crease
