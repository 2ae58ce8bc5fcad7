#include "engine/layers/optional_layers.h"

namespace crease {

OptionalLayer stationaryRegionsLayer();
OptionalLayer goldsteinLayer();
OptionalLayer ballAverageLayer();
OptionalLayer envelopeLayer();
OptionalLayer proximalLayer();
OptionalLayer convexityLayer();

LayerGroup smoothingLayers() {
  return {"Goldstein and Moreau",
          {stationaryRegionsLayer(), goldsteinLayer(), ballAverageLayer(), envelopeLayer(), proximalLayer(),
           convexityLayer()}};
}

}  // namespace crease
