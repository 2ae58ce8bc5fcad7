#pragma once

#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"
#include "engine/layers/shown_run.h"
#include "engine/swarm/swarm.h"

// What the layers of many runs share. They all take the method and the settings of the scene's first run.
namespace crease {

/// Throws InputError if there is none.
const ShownRun& firstRun(const LayerQuery& query);

/// In a preview its starts are held to the query's budget.
Flock flockOf(const LayerQuery& query, const ShownRun& run);

/// How many of the `wanted` starts the pass can afford. If they are fewer, the query's budget is used up.
int affordable(const LayerQuery& query, double workPerStart, int wanted);

/// At most `count` + 1 moments, evenly spread over the run, and their places on the timeline.
struct Moments {
  std::vector<double> own;
  std::vector<double> positions;
};
Moments momentsOf(const ShownRun& run, const Flock& flock, int count);

}  // namespace crease
