#pragma once

#include <span>

#include "engine/basics/budget.h"
#include "engine/problem/germ.h"

// Sums of convex sets that are given by their vertices.
namespace crease {

/// The length of the longest of the points.
double reachOf(std::span<const Vec> points);

/// The set of all sums of one point from each set. With a curved set or very many vertices it is traced to 0.1%.
Subdifferential minkowskiSum(std::span<const Subdifferential> sets, int dimension, Budget& budget);

/// A point of the first hull and a point of the second that are as near to each other as any.
std::pair<Vec, Vec> nearestPair(std::span<const Vec> first, std::span<const Vec> second);

}  // namespace crease
