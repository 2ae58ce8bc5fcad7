#include "engine/layers/optional_layers.h"

namespace crease {

OptionalLayer strataLayer();
OptionalLayer stableSetLayer();
OptionalLayer manifoldLayer();
OptionalLayer extensionLayer();
OptionalLayer criticalLayer();
OptionalLayer shadowsLayer();
OptionalLayer tiltLayer();

LayerGroup geometryLayers() {
  return {"Strata and critical points",
          {strataLayer(), stableSetLayer(), manifoldLayer(), extensionLayer(), criticalLayer(), shadowsLayer(),
           tiltLayer()}};
}

}  // namespace crease
