#pragma once

#include <functional>

#include "engine/dynamics/phase.h"
#include "engine/layers/query.h"

// The phases of a run's steps, laid on the timeline.
namespace crease {

/// The option that says which run is explained.
Setting runOption();

/// That run, or else the first that has steps. Throws InputError if there is none.
const ShownRun& chosenRun(const LayerQuery& query);

/// The last iterate at or before a position of the timeline.
int iterateAt(const ShownRun& run, double position);

struct TimedPhase {
  Phase phase;
  int k = 0;
  int skipped = 0;  ///< The phases left out just before it.
  Range when;
  double shownUntil = 0;            ///< For its drawing as a whole.
  std::vector<double> figureUntil;  ///< For each figure, which a later one of its name may replace.
};

struct Telling {
  std::vector<std::string> lines;
  std::vector<TimedPhase> phases;
};

/// The phases that fall in the query's step of the timeline.
Telling tellingOf(const LayerQuery& query, const ShownRun& run);

/// Where a view puts a point of a figure. `at` is the number of the point, or −1 for one between them.
using Placing = std::function<Vec(const Vec& point, int at)>;

/// Any figure but a graph, as marks with no spaces yet.
std::vector<Mark> figureMarks(const Phase::Figure& figure, int dimension, int run, const Placing& place);

/// A point of the domain at the height that the figure gives it: its own, or that of the graph it lies on.
Vec liftedFor(const Phase::Figure& figure, const Objective& objective, const Vec& point, int at);

}  // namespace crease
