#include "engine/landscape/landscape.h"

#include <algorithm>

namespace crease {
namespace {

/// Lanes make a sample this much cheaper than one point at a time.
constexpr double laneDiscount = 16;
constexpr double stripOperations = 4e6;

Raster rasterOf(const Objective& objective, const Frame& frame, Budget& budget, bool& complete) {
  const double across = std::round(frame.inPixels(frame.box.size()).x());
  // Colours that vary smoothly need few samples, and the rim of a hole needs many.
  Enclosure whole;
  objective.enclose(frame.box, {}, whole);
  const int wanted = whole.functions.back().value.partial ? static_cast<int>(std::clamp(across, 256.0, 1024.0)) : 256;
  int count = wanted;
  const auto work = [&] { return count * count * objective.cost() / laneDiscount; };
  while (count > 32 && !Budget(budget).spend(3 * work())) count /= 2;
  complete = complete && count == wanted;

  // Long work goes in strips, between which it can be cancelled.
  const int rows = static_cast<int>(std::clamp<double>(stripOperations / work() * count, 16, count));
  const Field grid{.box = frame.box.grown(-frame.box.size() / (2 * count)), .counts = {count, count, 1}};
  Raster raster{frame.box, count, count};
  for (int first = 0; first < count; first += rows) {
    Field strip{.box = grid.box, .counts = {count, std::min(rows, count - first), 1}};
    strip.box.lo.y() = grid.coordinate(1, first);
    strip.box.hi.y() = grid.coordinate(1, first + strip.counts[1] - 1);
    budget.spend(work() * strip.counts[1] / count);
    objective.sample(strip);
    raster.values.insert(raster.values.end(), strip.values.begin(), strip.values.end());
  }
  return raster;
}

}  // namespace

Landscape survey(std::shared_ptr<const Objective> objective, const Box& box, double across, double up, Budget& budget) {
  const Frame frame = frameOf(*objective, box, across, up);
  return survey(std::move(objective), frame, budget);
}

Landscape survey(std::shared_ptr<const Objective> objective, const Frame& frame, Budget& budget) {
  Landscape landscape{.frame = frame};
  landscape.raster = rasterOf(*objective, frame, budget, landscape.complete);
  Subdivision subdivision = subdivide(*objective, landscape.frame, budget);
  landscape.complete = landscape.complete && subdivision.complete;
  landscape.surface = stitch(*objective, landscape.frame, std::move(subdivision));
  landscape.objective = std::move(objective);
  return landscape;
}

}  // namespace crease
