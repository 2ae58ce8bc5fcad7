#pragma once

#include "engine/calculus/models/curvature.h"

namespace crease::models {

/// value + ⟨slope, u − centre⟩
int affineNode(Graph& graph, Rounded value, const Vec& slope, const Vec& centre);

/// Writes the tape's function into the graph, linearized at `point` as far as `rewriting` says.
/// Throws DomainError if a part that is linearized has no derivative there.
int rewrite(const Tape& tape, Rewriting rewriting, const Vec& point, Graph& graph);

/// Writes the functions of those slots into the graph as they are, and returns their nodes.
std::vector<int> copied(const Tape& tape, const std::vector<int>& slots, Graph& graph);

}  // namespace crease::models
