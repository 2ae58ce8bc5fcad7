#include "engine/layers/optional_layers.h"

#include <algorithm>

namespace crease {

// Each is in `group.cpp` of its folder.
LayerGroup smoothingLayers();
LayerGroup ruleLayers();
LayerGroup geometryLayers();
LayerGroup flowLayers();
LayerGroup modelLayers();
LayerGroup stepLayers();
LayerGroup lineLayers();
LayerGroup dataLayers();
LayerGroup swarmLayers();
LayerGroup monitorLayers();

std::span<const LayerGroup> layerGroups() {
  static const std::vector<LayerGroup> table{swarmLayers(),    smoothingLayers(), ruleLayers(), modelLayers(),
                                             geometryLayers(), flowLayers(),      stepLayers(), monitorLayers(),
                                             lineLayers(),     dataLayers()};
  return table;
}

std::span<const OptionalLayer> optionalLayers() {
  static const std::vector<OptionalLayer> table = [] {
    std::vector<OptionalLayer> layers;
    for (const LayerGroup& group : layerGroups()) layers.insert(layers.end(), group.layers.begin(), group.layers.end());
    return layers;
  }();
  return table;
}

const OptionalLayer& findLayer(std::string_view name) { return findNamed(optionalLayers(), "layer", name); }

const std::vector<Setting>& layerOptions() {
  static const std::vector<Setting> table = [] {
    std::vector<Setting> options;
    for (const OptionalLayer& layer : optionalLayers()) {
      for (const Setting& option : layer.options) {
        if (std::ranges::count(options, option.name, &Setting::name) == 0) options.push_back(option);
      }
    }
    return options;
  }();
  return table;
}

}  // namespace crease
