#pragma once

#include "engine/geometry/arrangement.h"
#include "engine/geometry/critical.h"
#include "engine/geometry/scale.h"

namespace crease {

/// Classifies an isolated critical point. In sides of the box, it is known to within `blur`, and no other lies within
/// `room`.
///
/// The sharpness and the Riemannian Hessian decide most cases. In the others the extremes of f on a small sphere do.
/// They are found like critical points, so a descent as thin as that of (y − x²)(y − 2x²) is not missed.
CriticalKind kindOf(const Arrangement& arrangement, const Site& site, const Scale& scale, double blur, double room,
                    Budget& budget);

}  // namespace crease
