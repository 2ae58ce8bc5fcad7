#include "engine/layers/optional_layers.h"

#include <fmt/format.h>

#include "engine/convex/directions.h"

namespace crease {

OptionalLayer chainRuleLayer();
OptionalLayer frechetLayer();
OptionalLayer goldsteinLayer();
OptionalLayer proximalLayer();

// In drawing order: larger sets first.
std::span<const OptionalLayer> optionalLayers() {
  static const std::vector<OptionalLayer> table{goldsteinLayer(), chainRuleLayer(), frechetLayer(), proximalLayer()};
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

std::vector<Vec> circle(const Vec& centre, double radius) {
  std::vector<Vec> points = spreadDirections(240, 2);
  points.push_back(points.front());
  for (Vec& point : points) point = centre + radius * point;
  return points;
}

}  // namespace crease
