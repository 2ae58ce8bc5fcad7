#pragma once

#include "engine/calculus/linearization.h"

// What the rules of calculus give when each operation is differentiated on its own. Unlike the Clarke set, this depends
// on how the function is spelled.
namespace crease {

/// The set that the formal chain rule gives: each use of a switch or a cone takes any of its slopes, whatever the
/// others take. It holds the Clarke set, and is a conservative field.
Subdifferential formalSet(const Linearization& first, int dimension);

/// The gradient that backpropagation returns: slope 0 for abs, relu and a cone at 0, the mean at a tie of max or min,
/// and the branch that an `if` takes.
Vec backpropagate(const Linearization& first);

}  // namespace crease
