#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/basics/budget.h"
#include "engine/basics/marks.h"
#include "engine/problem/objective.h"

namespace crease {

/// The budget of a query at a point that is not a preview: a few seconds.
constexpr double probeOperations = 2e9;

/// What a layer at the probe is made from.
struct ProbeQuery {
  const Objective& objective;
  Vec point;
  double scale;  ///< The value of the layer's own scale, such as δ.
  Budget& budget;
};

/// Something at the probe that can be switched on. The panel, `--layer` and scene files all come from this.
struct OptionalLayer {
  std::string name;
  std::string title;
  std::string meaning;
  std::string scale;  ///< The name of the scene's scale that it uses, if any.
  Role role;
  std::vector<Mark> (*marks)(const ProbeQuery&);
};

std::span<const OptionalLayer> optionalLayers();

/// Throws InputError, with a suggestion, if there is none of that name.
const OptionalLayer& findLayer(std::string_view name);

/// "is a segment", and the like.
std::string shapeOf(const Subdifferential& set);

/// A closed level circle.
std::vector<Vec> circle(const Vec& centre, double radius);

/// The point of the graph above a point of the plane.
inline Vec lifted(const Objective& objective, const Vec& point) {
  return {point.x(), point.y(), objective.value(point)};
}

}  // namespace crease
