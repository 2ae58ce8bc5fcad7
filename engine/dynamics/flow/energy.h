#pragma once

#include <vector>

#include "engine/dynamics/flow/solve.h"

namespace crease {

/// A flow, with the right side of its energy identity f(z(0)) − f(z(t)) = ∫ dist²(0, ∂f + N_X).
struct AuditedFlow {
  Trajectory flow;
  std::vector<double> dissipated;  ///< The integral up to each point.
};

/// Solves as `solveFlow` does, and integrates by Gauss's rule within each step. The integrand comes from the Clarke set
/// and the normal cone at each node, not from the velocity that the flow used, so agreement is evidence for both.
AuditedFlow auditFlow(const Problem& problem, const Site& start, double time, FlowPlan plan, Budget& budget);

}  // namespace crease
