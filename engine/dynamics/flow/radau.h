#pragma once

#include "engine/dynamics/flow/stepper.h"

namespace crease {

using Jacobian = std::function<Mat(const Vec&)>;

/// Two half steps of the Radau IIA method, of order 5, with the error estimated from one whole step.
///
/// It stays stable however stiff the field is. Its stages are solved by Newton's method to within `allowed`, so they
/// lie in a stiff valley even where that bends, which the stages of a linearly implicit method do not. The result is
/// not finite if Newton's method fails.
OdeStep stiffStep(const VectorField& field, const Jacobian& jacobian, const Vec& point, const Vec& velocity,
                  double duration, const Vec& allowed);

}  // namespace crease
