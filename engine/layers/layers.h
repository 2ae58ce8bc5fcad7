#pragma once

#include <vector>

#include "engine/basics/budget.h"
#include "engine/basics/marks.h"
#include "engine/landscape/frame.h"

// The marks that every picture has.
namespace crease {

struct ShownRun;
struct Trajectory;

/// The probe and, `withSet`, the Clarke subdifferential there with its minimum-norm element, or why there is none.
std::vector<Mark> probeMarks(const Objective& objective, const Vec& probe, bool withSet);

/// The handle on a run's start.
Mark startMark(const Objective& objective, const Vec& start, int run);

/// A run's path on the map and the graph, its values on the chart, and its events on the timeline. Between its
/// points the path follows the graph as long as the budget lasts.
std::vector<Mark> runMarks(const Objective& objective, const Frame& frame, const ShownRun& shown, Budget& budget);

/// Long runs are drawn through every so many of their points.
int drawingStride(const Trajectory& trajectory);

}  // namespace crease
