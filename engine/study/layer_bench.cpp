#include "engine/study/layer_bench.h"

#include <algorithm>

#include "engine/formula/fit.h"
#include "engine/layers/drawing.h"
#include "engine/layers/ground.h"
#include "engine/layers/shown_run.h"

namespace crease {
namespace {

/// With one, two and three variables. An operation on three takes longer, and its marks are dearer to paint.
constexpr std::array quickLayer{5e6, 5e6, 3e6};
/// Dragging a slider leaves a result in the store for each of its values.
constexpr size_t mostStored = 32;

std::vector<Mark> marksOf(const OptionalLayer& layer, const LayerPart& part, const LayerQuery& query) {
  try {
    return part.marks(query);
  } catch (const InputError& error) {
    return {caption(layer.name, layer.role, "", layer.title + ": " + error.what())};
  }
}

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

bool hasRunOn(const Results& results, const Problem& problem) {
  return std::ranges::any_of(results.runs, [&](const auto& run) { return run->request.problem.get() == &problem; });
}

LayerBench::Key LayerBench::keyOf(const OptionalLayer& layer, const LayerPart& part, const LayerQuery& query) {
  Key key;
  for (const std::string& scale : layer.scales) key.scales.push_back(query.scales.at(scale));
  for (const Setting& option : layer.options) key.options.push_back(query.options.at(option.name));
  if ((part.uses & (query.dimension == 3 ? usesProbe | usesProbeInSpace : usesProbe)) != 0) key.probe = query.point;
  if ((part.uses & usesRuns) != 0) key.runs = query.runs;
  if ((part.uses & usesStep) != 0) key.step = query.step;
  if ((part.uses & usesSlice) != 0) key.slice = query.slice;
  if (const Fit* fit = query.problem.fit.get(); (part.uses & usesOnlyData) != 0) {
    key.table = query.problem.table;
    key.columns = {fit->across, fit->up, fit->label, fit->residual ? 1 : 0};
  }
  return key;
}

bool LayerBench::fill(Results& results, const Problem& drawn, std::vector<Layer>& under, std::vector<Layer>& over,
                      Effort effort, const std::stop_token& stop) {
  if (std::exchange(ground_, results.ground) != results.ground) {
    store_.clear();
    std::erase_if(drawings_, [](const auto& entry) { return (entry.first->uses & usesOnlyData) == 0; });
  }
  if (store_.size() > mostStored) store_.clear();
  Budget budget;
  const auto queryAbout = [&](const Problem& problem) {
    LayerQuery query = queryOf(results.scene, problem, budget);
    query.frame = ground_->frame;
    query.quick = effort == Effort::Quick;
    query.landscape = ground_->landscape;
    query.runs = results.runs;
    query.step = stepShown(results.scene, results.picture.length);
    query.store = &problem == results.problem.get() ? &store_ : nullptr;
    return query;
  };
  const LayerQuery whole = queryAbout(*results.problem);
  const LayerQuery cheap = queryAbout(drawn);
  bool standsIn = false;
  for (const OptionalLayer& layer : optionalLayers()) {
    const bool unasked = layer.automatic != nullptr;
    if (unasked ? !layer.automatic(whole.problem) : !results.scene.layers.contains(layer.name)) continue;
    for (const LayerPart& part : layer.parts) {
      if (unasked && (part.uses & usesProbe) != 0 && explainsSteps(results)) continue;
      // What is said of a run must be said of the run's own problem.
      const LayerQuery& query = unasked || ((part.uses & usesRuns) != 0 && !hasRunOn(results, drawn)) ? whole : cheap;
      const auto draw = [&] {
        budget = Budget(query.quick ? quickLayer.at(query.dimension - 1) : probeOperations, stop);
        Drawing drawing{marksOf(layer, part, query), query.quick && budget.spent(), &query.problem != &whole.problem};
        drawing.provisional = drawing.provisional || drawing.standsIn;
        return drawing;
      };
      const auto drawing = drawings_[&part].refined(keyOf(layer, part, query), draw, !query.quick);
      results.complete = results.complete && !drawing->provisional;
      results.followsStep = results.followsStep || (part.uses & usesStep) != 0;
      standsIn = standsIn || drawing->standsIn;
      ((part.uses & usesStep) != 0 ? over : under).emplace_back(drawing, &drawing->marks);
    }
  }
  return standsIn;
}

}  // namespace crease
