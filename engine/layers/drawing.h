#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/layers/query.h"

// What many layers draw, in one, two or three variables.
namespace crease {

/// A point of the domain as marks give it, at that height. With three variables there is no room for the height.
inline Vec atHeight(const Vec& point, double height, int dimension) {
  return {point.x(), point.y(), dimension < 3 ? height : point.z()};
}

/// A point of the domain as marks give it, on the graph of the function.
inline Vec lifted(const Objective& objective, const Vec& point) {
  return objective.dimension() < 3 ? atHeight(point, objective.value(point), objective.dimension()) : point;
}

/// The point of the domain that a mark's point stands for.
inline Vec lowered(const Vec& point, int dimension) { return toVec(std::span(point.data(), dimension)); }

/// "is a segment", and the like.
std::string shapeOf(const Subdifferential& set);

/// `(1, 0.5)`, or with one variable a bare number.
std::string pointTex(const Vec& point, int dimension, int digits = 3);

/// A closed level circle.
std::vector<Vec> circle(const Vec& centre, double radius);

/// The segment between two points of the domain, laid on the graph.
std::vector<Vec> draped(const Objective& objective, const Vec& from, const Vec& to);

/// A ball of the domain: a stretch of the graph, a rim laid on it, or three great circles.
Curves ballOutline(const Objective& objective, const Vec& centre, double radius);

Mark caption(const std::string& id, Role role, std::string tex, std::string text);

/// The graph of another function over `region`, with true creases: a curve, or a translucent surface. With three
/// variables it is the level surface through the probe.
std::vector<Mark> graphMarks(const LayerQuery& query, const std::string& id, Role role,
                             const std::shared_ptr<const Objective>& function, const Box& region);

/// The same for a function that is known on a grid, with or without its gradient. `level` serves three variables.
std::vector<Mark> graphMarks(const std::string& id, Role role, const Field& field, int dimension, double level);

/// The axes that go across and up a flat box, such as the map's.
std::pair<int, int> axesOf(const Box& box);

/// A grid over the map, of about so many cells a side, whose values are not set yet.
Raster rasterOver(const LayerQuery& query, int cells);
/// The point of the domain at the centre of a cell.
Vec cellCentre(const Raster& raster, int index);

}  // namespace crease
