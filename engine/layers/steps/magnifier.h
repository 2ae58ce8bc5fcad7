#pragma once

#include <vector>

#include "engine/layers/query.h"

namespace crease {

/// The step that is being explained, from close by. There are no marks if all the run's steps can be read on the map.
std::vector<Mark> stepCloseUp(const LayerQuery& query);

}  // namespace crease
