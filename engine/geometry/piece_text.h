#pragma once

#include <string>

namespace crease {

class Graph;

/// A node of a graph that has no switches, as a formula with like terms collected and numbers of `digits` digits.
/// Products are multiplied out if that is shorter. Empty if it would be longer than `longest` characters.
std::string pieceText(const Graph& graph, int node, int digits, size_t longest);

}  // namespace crease
