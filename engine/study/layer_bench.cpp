#include "engine/study/layer_bench.h"

#include <algorithm>

#include "engine/layers/drawing.h"
#include "engine/layers/ground.h"
#include "engine/layers/shown_run.h"

namespace crease {
namespace {

constexpr double quickLayer = 1e7;
/// Dragging a slider leaves a result in the store for each of its values.
constexpr size_t mostStored = 32;

}  // namespace

LayerQuery queryOf(const Scene& scene, const Problem& problem, Budget& budget) {
  LayerQuery query{problem,
                   *problem.whole,
                   problem.dimension,
                   {.box = scene.region(problem.dimension)},
                   lowered(toVec(scene.probe), problem.dimension),
                   {},
                   completeSettings(layerOptions(), scene.options),
                   budget};
  for (const auto& [name, slider] : scene.scales) query.scales[name] = slider.value;
  query.slice = query.frame.box;
  if (problem.dimension == 3)
    query.slice.lo[scene.sliceAxis] = query.slice.hi[scene.sliceAxis] = query.point[scene.sliceAxis];
  return query;
}

bool explainsSteps(const Results& results) {
  return results.scene.layers.contains("steps") &&
         std::ranges::any_of(results.runs, [](const auto& run) { return !run->method->continuous; });
}

LayerBench::Key LayerBench::keyOf(const OptionalLayer& layer, const LayerPart& part, const LayerQuery& query) {
  Key key;
  for (const std::string& scale : layer.scales) key.scales.push_back(query.scales.at(scale));
  for (const Setting& option : layer.options) key.options.push_back(query.options.at(option.name));
  if ((part.uses & (query.dimension == 3 ? usesProbe | usesProbeInSpace : usesProbe)) != 0) key.probe = query.point;
  if ((part.uses & usesRuns) != 0) key.runs = query.runs;
  if ((part.uses & usesStep) != 0) key.step = query.step;
  if ((part.uses & usesSlice) != 0) key.slice = query.slice;
  return key;
}

void LayerBench::fill(Results& results, std::vector<Layer>& under, std::vector<Layer>& over, Effort effort,
                      const std::stop_token& stop) {
  if (std::exchange(ground_, results.ground) != results.ground) {
    store_.clear();
    drawings_.clear();
  }
  if (store_.size() > mostStored) store_.clear();
  Budget budget;
  LayerQuery query = queryOf(results.scene, *results.problem, budget);
  query.frame = ground_->frame;
  query.quick = effort == Effort::Quick;
  query.landscape = ground_->landscape;
  query.runs = results.runs;
  query.step = stepShown(results.scene, results.picture.length);
  query.store = &store_;
  for (const OptionalLayer& layer : optionalLayers()) {
    if (layer.automatic != nullptr ? !layer.automatic(query.problem) : !results.scene.layers.contains(layer.name))
      continue;
    for (const LayerPart& part : layer.parts) {
      if (layer.automatic != nullptr && (part.uses & usesProbe) != 0 && explainsSteps(results)) continue;
 const auto draw = [&]() -> Drawing {
        budget = Budget(query.quick ? quickLayer : probeOperations, stop);
        try {
          std::vector<Mark> marks = part.marks(query);
          return {std::move(marks), query.quick && budget.spent()};
        } catch (const InputError& error) {
          return {{caption(layer.name, layer.role, "", layer.title + ": " + error.what())},
                  query.quick && budget.spent()};
        }
      };
      const auto drawing = drawings_[&part].refined(keyOf(layer, part, query), draw, !query.quick);
      results.complete = results.complete && !drawing->provisional;
      results.followsStep = results.followsStep || (part.uses & usesStep) != 0;
      ((part.uses & usesStep) != 0 ? over : under).emplace_back(drawing, &drawing->marks);
    }
  }
}

}  // namespace crease
