#pragma once

#include "engine/layers/optional_layers.h"
#include "engine/monitors/report.h"

// Reports of monitors as plots across the timeline.
namespace crease::monitors {

/// A run and what a monitor found along it.
struct Watched {
  const ShownRun* run = nullptr;
  Report report;
};

/// Calls `use` with the run as a subject, and has a preview made again if it left something out.
void withSubject(const LayerQuery& query, const ShownRun& run, const std::function<void(Subject&)>& use);

/// One report for each run. Throws InputError if there is no run.
std::vector<Watched> watchAll(const LayerQuery& query, const std::function<Report(Subject&)>& watch);

/// The plot, with each run's curve, its bound and its violations. `name` names the plot, and the curves in exports.
std::vector<Mark> chartMarks(const std::string& name, const std::vector<Watched>& all);

/// The statement, and for each run its constants and its verdict, or the hypothesis that fails.
std::vector<Mark> verdictMarks(const std::string& name, const std::vector<Watched>& all);

/// The facts of the first run, and with several, under `run` those of each.
Facts factsOf(const std::vector<Watched>& all);

}  // namespace crease::monitors
