#pragma once

#include "engine/calculus/linearization.h"

// What the rules of calculus give when each operation is differentiated on its own. Unlike the Clarke set, this depends
// on how the function is spelled.
namespace crease {

/// The set that the formal chain rule gives: each use of a switch or a cone takes any of its slopes, whatever the
/// others take. It holds the Clarke set, and is a conservative field.
Subdifferential formalSet(const Linearization& first, int dimension);

/// The gradient that backpropagation returns: slope 0 for abs and a cone at 0, `reluSlope` for relu and hinge at their
/// corner, the mean at a tie of max or min, and the branch that an `if` takes.
Vec backpropagate(const Linearization& first, double reluSlope = 0);

/// Whether that gradient lies in the Clarke set, to within its rounding.
bool backpropagatesSubgradient(const Linearization& first, double reluSlope, const Subdifferential& clarke);

/// Backpropagation as an oracle, which away from the seams costs two evaluations. Like the real thing it refuses
/// nothing: where the function or its slope is undefined, the result is not finite.
Vec backpropagation(const Tape& tape, const Vec& point, double reluSlope = 0);

}  // namespace crease
