#pragma once

#include <vector>

#include "engine/formula/graph.h"

namespace crease {

/// Expressions whose squares add up to `node`, or none if it is not recognised as such a sum. Recognised are sums and
/// products of squares with positive weights, and quadratic polynomials that are nowhere negative.
std::vector<int> asSumOfSquares(Graph& graph, int node);

/// Expressions u whose |u|^p add up to `node`, or none if it is not spelled as such a sum with positive weights.
std::vector<int> asSumOfPowers(Graph& graph, int node, Rounded p);

}  // namespace crease
