#pragma once

#include <string_view>
#include <vector>

#include "engine/layers/query.h"

// Plots that show the domain around the iterate.
namespace crease {

constexpr std::string_view magnifierPlot = "magnifier";
constexpr std::string_view stepPlot = "step";

inline bool isCloseUp(std::string_view plot) { return plot == magnifierPlot || plot == stepPlot; }

/// The step that is being explained, from close by. There are no marks if all the run's steps can be read on the map.
std::vector<Mark> stepCloseUp(const LayerQuery& query);

}  // namespace crease
