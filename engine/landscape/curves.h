#pragma once

#include "engine/landscape/surface.h"

// Curves on a surface. Each bends between the mesh's edges as its normals tell, so it is smooth where f is, and keeps
// its corners on the kinks.
namespace crease {

Curves kinkCurves(const Frame& frame, const Surface& surface);

Curves levelCurves(const Frame& frame, const Surface& surface, const std::vector<double>& levels);

}  // namespace crease
