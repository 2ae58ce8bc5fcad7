#pragma once

#include "engine/landscape/facets.h"
#include "engine/layers/query.h"

namespace crease::smoothing {

/// A disc of the plane, cut along the seams and by a grid.
struct Tiling {
  std::vector<Facet> facets;
  /// For each stretch of a seam, the quadrilateral that its Clarke segments sweep in gradient space.
  std::vector<std::vector<Vec>> sweeps;
};

/// Of the δ-ball around the probe. It is empty if the budget ends.
Tiling tileBall(const LayerQuery& query, double delta);

}  // namespace crease::smoothing
