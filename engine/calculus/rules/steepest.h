#pragma once

#include <span>

#include "engine/calculus/rules/stationarity.h"

namespace crease {

/// The least directional derivative among the unit directions that make no acute angle with any of the unit `normals`.
/// Nothing if there is no such direction. It is exact where the derivative is piecewise linear, and at a cone's tip
/// comes from a local search in each cell. `cost` is that of one evaluation of the function.
std::optional<Slope> steepestSlope(Germ& germ, std::span<const Vec> normals, double cost, Budget& budget);

}  // namespace crease
