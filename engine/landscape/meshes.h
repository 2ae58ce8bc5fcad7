#pragma once

#include "engine/basics/marks.h"
#include "engine/problem/field.h"

namespace crease {

/// Whether a point of the grid is on a face of its box.
bool onRim(const Field& field, int index);

/// The graph of a field in two variables. Gradients that it lacks are differences of its values.
Mesh gridGraph(const Field& field);

/// Where a field in three variables has that value, if it is linear between the grid's points.
Mesh gridLevel(const Field& field, double level);

/// The edges of a mesh that have a triangle on one side only. `places` numbers the vertices that count as one, and
/// may be empty.
Curves rimOf(const Mesh& mesh, const std::vector<int>& places = {});

/// Adds a convex polygon of the mesh's vertices.
void addPolygon(Mesh& mesh, std::span<const int> corners);

void append(Mesh& mesh, const Mesh& more);

}  // namespace crease
