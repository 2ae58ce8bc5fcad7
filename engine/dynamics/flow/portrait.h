#pragma once

#include <vector>

#include "engine/basics/budget.h"
#include "engine/problem/problem.h"

namespace crease {

/// Paths of the flow that cover the part of the box that is in X, about `spacing` of the box apart.
///
/// As in Jobard and Lefer's streamlines, a path starts where there is room and ends where it crowds another. Paths on
/// different sides of a kink do not crowd each other, so they reach it, and one of them draws the slide along it.
/// `slope` is the length of a typical gradient. If the budget runs out, part of the box stays bare.
std::vector<std::vector<Vec>> phasePortrait(const Problem& problem, const Box& box, double slope, double spacing,
                                            Budget& budget);

}  // namespace crease
