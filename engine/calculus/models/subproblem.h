#pragma once

#include "engine/calculus/models.h"
#include "engine/calculus/proximal.h"

namespace crease {

/// Minimizes model(u) + |u − centre|² / (2 lambda) over the constraints, as `proximalMap` does. A convex model has one
/// minimizer, which needs no search: cutting planes find it if the model is polyhedral, and Newton's method if it is
/// smooth there.
Proximal minimizeModel(const LocalModel& model, const Vec& centre, double lambda,
                       std::span<const Constraint> constraints, Budget& budget);

/// The same for the problem's model at `point`, over X. Linear and clipped models have closed forms.
Proximal modelStep(const Problem& problem, ModelKind kind, const Vec& point, double lambda, double optimum,
                   Budget& budget);

}  // namespace crease
