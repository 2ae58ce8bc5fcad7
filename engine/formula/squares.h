#pragma once

#include <optional>
#include <vector>

#include "engine/formula/graph.h"

namespace crease {

/// Expressions whose squares add up to `node`, or none if it is not recognised as such a sum. Recognised are sums and
/// products of squares with positive weights, quadratic polynomials that are nowhere negative, and the likes of 1 −
/// cos(u).
std::vector<int> asSumOfSquares(Graph& graph, int node);

/// The square root of a max or a min of sums of squares, as the max or the min of their norms.
std::optional<int> rootOfExtreme(Graph& graph, int node);

/// The node as a base and a constant exponent, looking through the products that whole powers become.
std::pair<int, Rounded> asPower(const Graph& graph, int at, int depth = 0);

/// Expressions u whose |u|^p add up to `node`, or none if it is not spelled as such a sum with positive weights.
std::vector<int> asSumOfPowers(Graph& graph, int node, Rounded p);

}  // namespace crease
