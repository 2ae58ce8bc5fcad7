#include "engine/layers/drawing.h"

#include <fmt/format.h>

#include "engine/basics/text.h"
#include "engine/convex/directions.h"
#include "engine/convex/hull.h"

namespace crease {
std::pair<int, int> axesOf(const Box& box) {
  const Vec size = box.size();
  return {size.x() > 0 ? 0 : 1, size.z() > 0 ? 2 : 1};
}

std::string shapeOf(const Subdifferential& set) {
  if (set.curved) return "is a curved set";
  const size_t count = set.vertices.size();
  const std::string is = set.exact ? "is " : "is roughly ";
  const std::array few{"empty", "a point", "a segment", "a triangle"};
  if (count < few.size()) return is + few.at(count);
  const bool solid = affineBasis(set.vertices, 1e-9 * largest(Box::around(set.vertices).size())).size() == 3;
  return fmt::format("{}a {} with {} vertices", is, solid ? "solid" : "polygon", count);
}

std::string pointTex(const Vec& point, int dimension, int digits) {
  return dimension == 1 ? roundedText(point.x() + 0.0, digits) : pointText(coordinatesOf(point, dimension), digits);
}

std::vector<Vec> circle(const Vec& centre, double radius) {
  std::vector<Vec> points = spreadDirections(240, 2);
  points.push_back(points.front());
  for (Vec& point : points) point = centre + radius * point;
  return points;
}

std::vector<Vec> draped(const Objective& objective, const Vec& from, const Vec& to) {
  const int parts = objective.dimension() < 3 ? 128 : 1;
  std::vector<Vec> points;
  for (int at = 0; at <= parts; ++at) points.push_back(lifted(objective, from + (to - from) * at / parts));
  return points;
}

Curves ballOutline(const Objective& objective, const Vec& centre, double radius) {
  if (objective.dimension() == 1)
    return {{draped(objective, centre - radius * Vec::UnitX(), centre + radius * Vec::UnitX())}};
  Curves rims;
  for (int axis = 0; axis < (objective.dimension() == 2 ? 1 : 3); ++axis) {
    for (Vec& point : rims.lines.emplace_back(circle(Vec::Zero(), radius)))
      point = lifted(objective, centre + Vec(point[axis], point[(axis + 1) % 3], point[(axis + 2) % 3]));
  }
  return rims;
}

Mark caption(const std::string& id, Role role, std::string tex, std::string text) {
  return {id, inGradientSpace, role, Caption{std::move(tex), std::move(text)}};
}

Raster rasterOver(const LayerQuery& query, int cells) {
  const int rows = query.dimension == 1 ? 1 : cells;
  return {query.slice, cells, rows, std::vector<float>(static_cast<size_t>(cells) * rows)};
}

Vec cellCentre(const Raster& raster, int index) {
  const auto [across, up] = axesOf(raster.box);
  const int row = index / raster.columns;
  Vec fraction = Vec::Zero();
  fraction[across] = (index % raster.columns + 0.5) / raster.columns;
  fraction[up] = (row + 0.5) / raster.rows;
  return raster.box.at(fraction);
}

}  // namespace crease
