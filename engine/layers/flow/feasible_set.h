#pragma once

#include <vector>

#include "engine/layers/query.h"

namespace crease {

/// The boundary of X, and a veil over what its inequalities rule out. With three variables these are on the slice.
std::vector<Mark> feasibleSetMarks(const LayerQuery& query);

/// With three variables, the surfaces that bound X.
std::vector<Mark> feasibleSurfaceMarks(const LayerQuery& query);

}  // namespace crease
