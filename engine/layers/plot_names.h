#pragma once

#include <string_view>

// The plots that the views treat apart from the rest.
namespace crease {

constexpr const char* magnifierPlot = "magnifier";
constexpr const char* stepPlot = "step";
constexpr const char* timeShiftPlot = "time-shift";

/// Whether it magnifies what the domain shows, or steers it, so that any view of the domain needs it.
inline bool goesWithDomain(std::string_view plot) {
  return plot == magnifierPlot || plot == stepPlot || plot == timeShiftPlot;
}

}  // namespace crease
