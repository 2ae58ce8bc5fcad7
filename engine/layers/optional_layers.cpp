#include "engine/layers/optional_layers.h"

#include <fmt/format.h>

namespace crease {

OptionalLayer chainRuleLayer();
OptionalLayer frechetLayer();

// In drawing order: larger sets first.
std::span<const OptionalLayer> optionalLayers() {
  static const std::vector<OptionalLayer> table{chainRuleLayer(), frechetLayer()};
  return table;
}

const OptionalLayer& findLayer(std::string_view name) { return findNamed(optionalLayers(), "layer", name); }

std::string shapeOf(const Subdifferential& set) {
  if (set.curved) return "is a curved set";
  const size_t count = set.vertices.size();
  const std::array few{"empty", "a point", "a segment", "a triangle"};
  return (set.exact ? "is " : "is roughly ") +
         (count < few.size() ? few.at(count) : fmt::format("a polygon with {} vertices", count));
}

}  // namespace crease
