#include "engine/landscape/landscape.h"

#include <oneapi/tbb/parallel_invoke.h>

#include <algorithm>

#include "engine/calculus/sampling.h"
#include "engine/landscape/sketch.h"

namespace crease {
namespace {

constexpr double stripOperations = 4e6;

double rasterWork(const Objective& objective, int count) {
  return count * count * objective.cost() * BulkEvaluator::share;
}

/// The cells along a side of the raster, which it pays for.
int rasterSide(const Objective& objective, const Frame& frame, Budget& budget, bool& complete) {
  const double across = std::round(frame.inPixels(frame.box.size()).x());
  // Colours that vary smoothly need few samples, and the rim of a hole needs many.
  Enclosure whole;
  objective.enclose(frame.box, {}, whole);
  const int wanted = whole.functions.back().value.partial ? static_cast<int>(std::clamp(across, 256.0, 1024.0)) : 256;
  int count = wanted;
  while (count > 32 && !Budget(budget).spend(3 * rasterWork(objective, count))) count /= 2;
  complete = complete && count == wanted;
  budget.spend(rasterWork(objective, count));
  return count;
}

Raster rasterOf(const Objective& objective, const Frame& frame, int count, const Budget& budget) {
  // Long work goes in strips, between which it can be cancelled.
  const int rows =
      static_cast<int>(std::clamp<double>(stripOperations / rasterWork(objective, count) * count, 16, count));
  const Field grid{.box = frame.box.grown(-frame.box.size() / (2 * count)), .counts = {count, count, 1}};
  Raster raster{frame.box, count, count};
  for (int first = 0; first < count; first += rows) {
    Field strip{.box = grid.box, .counts = {count, std::min(rows, count - first), 1}};
    strip.box.lo.y() = grid.coordinate(1, first);
    strip.box.hi.y() = grid.coordinate(1, first + strip.counts[1] - 1);
    Budget(budget).spend(0);
    objective.sample(strip);
    raster.values.insert(raster.values.end(), strip.values.begin(), strip.values.end());
  }
  return raster;
}

}  // namespace

Landscape survey(std::shared_ptr<const Objective> objective, const Box& box, double across, double up, Budget& budget) {
  if (const auto field = sketchedField(*objective, box, budget))
    return sketch(std::move(objective), frameOf(*field, across, up), *field);
  const Frame frame = frameOf(*objective, box, across, up);
  return survey(std::move(objective), frame, budget);
}

Landscape survey(std::shared_ptr<const Objective> objective, const Frame& frame, Budget& budget) {
  if (const auto field = sketchedField(*objective, frame.box, budget))
    return sketch(std::move(objective), frame, *field);
  Landscape landscape{.frame = frame};
  const int side = rasterSide(*objective, frame, budget, landscape.complete);
  Subdivision subdivision = subdivide(*objective, landscape.frame, budget);
  landscape.complete = landscape.complete && subdivision.complete;
  landscape.error = subdivision.error;
  tbb::parallel_invoke([&] { landscape.surface = stitch(*objective, frame, std::move(subdivision)); },
                       [&] { landscape.raster = rasterOf(*objective, frame, side, budget); });
  landscape.objective = std::move(objective);
  return landscape;
}

}  // namespace crease
