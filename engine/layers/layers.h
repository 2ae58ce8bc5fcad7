#pragma once

#include <vector>

#include "engine/basics/marks.h"
#include "engine/dynamics/trajectory.h"
#include "engine/landscape/landscape.h"

// From results to marks: one function, and one file, for each thing that the views can show.
namespace crease {

class Clock;

/// The surface, its level curves and its kinks.
std::vector<Mark> landscapeMarks(const Landscape& landscape);

/// The probe, and the Clarke subdifferential there with its minimum-norm element, or why there is none.
std::vector<Mark> probeMarks(const Objective& objective, const Vec& probe);

/// The handle on a run's start.
Mark startMark(const Objective& objective, const Vec& start, int run);

/// A run's path on the map and the graph, and its values on the chart. `clock` is null for a method with steps.
std::vector<Mark> runMarks(const Objective& objective, const Frame& frame, const Trajectory& trajectory,
                           const Clock* clock, int run);

/// Long runs are drawn through every so many of their points.
int drawingStride(const Trajectory& trajectory);

}  // namespace crease
