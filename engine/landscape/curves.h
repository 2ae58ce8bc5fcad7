#pragma once

#include "engine/landscape/surface.h"

// Curves on a surface. Each bends between the mesh's edges as its normals tell, so it is smooth where f is, and keeps
// its corners on the kinks.
namespace crease {

Curves kinkCurves(const Frame& frame, const Surface& surface);

/// The convex kinks and the jumps for Role::Kink, the concave kinks for Role::Ridge, and for Role::Seam the curves
/// across which only the curvature jumps. A kink may change its kind along the way.
Curves kinkCurves(const Frame& frame, const Surface& surface, Role kind);

Curves levelCurves(const Frame& frame, const Surface& surface, const std::vector<double>& levels);

}  // namespace crease
