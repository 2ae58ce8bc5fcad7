#pragma once

#include "engine/basics/budget.h"
#include "engine/basics/settings.h"
#include "engine/dynamics/flow/plan.h"
#include "engine/dynamics/trajectory.h"
#include "engine/problem/problem.h"

namespace crease {

/// The plan that the flow's complete settings describe. Throws InputError.
FlowPlan planOf(const SettingValues& settings);

/// Solves −z' ∈ ∂f(z) + N_X(z) from a feasible site, up to the time given.
///
/// Between events the flow obeys one smooth law, a regime. At each event it takes a regime that starts a solution, so
/// it crosses a kink, slides along it or stops, and never chatters. Throws DomainError if f has no subgradient at the
/// start.
Trajectory solveFlow(const Problem& problem, const Site& start, double time, const FlowPlan& plan, Budget& budget);

}  // namespace crease
