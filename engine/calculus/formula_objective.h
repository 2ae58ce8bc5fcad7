#pragma once

#include <memory>

#include "engine/formula/formula.h"
#include "engine/problem/objective.h"

namespace crease {

/// The formula as a function of `dimension` variables, which is at least the formula's own.
std::shared_ptr<const Objective> compile(const Formula& formula, const ParameterValues& parameters, int dimension);

/// One node of a graph as a function.
std::shared_ptr<const Objective> compile(const Graph& graph, int output, int dimension);

}  // namespace crease
