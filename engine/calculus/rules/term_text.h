#pragma once

#include <string>

namespace crease {

class Graph;

/// `weight` times a node of a graph, written out as TeX or as plain text. Empty if it is too long for a label.
std::string termText(const Graph& graph, int node, double weight, bool tex);

}  // namespace crease
