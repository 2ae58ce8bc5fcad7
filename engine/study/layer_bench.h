#pragma once

#include <any>
#include <map>
#include <memory>
#include <stop_token>
#include <vector>

#include "engine/layers/optional_layers.h"
#include "engine/study/memo.h"
#include "engine/study/workbench.h"

namespace crease {

/// A query about the scene's probe that knows nothing of the picture but its box.
LayerQuery queryOf(const Scene& scene, const Problem& problem, Budget& budget);

/// A step that is being explained has gradient space to itself, so the probe then shows nothing unasked.
bool explainsSteps(const Results& results);

bool hasRunOn(const Results& results, const Problem& problem);

/// Draws the layers that are on, keeping each part until something that it depends on changes.
class LayerBench {
 public:
  using Runs = std::vector<std::shared_ptr<const ShownRun>>;

  /// Adds a layer to `under` or `over` the runs for each part. Layers that have a switch are drawn of `drawn`, which
  /// may be a cheaper stand-in for the problem. Returns whether any of them shows the stand-in.
  bool fill(Results& results, const Problem& drawn, std::vector<Layer>& under, std::vector<Layer>& over, Effort effort,
            const std::stop_token& stop);

 private:
  struct Key {
    std::vector<double> scales;
    std::vector<std::string> options;
    Vec probe = Vec::Zero();
    Runs runs;
    int step = 0;
    Box slice;
    std::shared_ptr<const Table> table;
    std::array<int, 4> columns{};
    bool operator==(const Key&) const = default;
  };
  struct Drawing {
    std::vector<Mark> marks;
    bool provisional = false;
    bool standsIn = false;
  };

  static Key keyOf(const OptionalLayer& layer, const LayerPart& part, const LayerQuery& query);

  std::shared_ptr<const Ground> ground_;
  std::map<std::string, std::any> store_;
  std::map<const LayerPart*, Memo<Key, Drawing>> drawings_;
};

}  // namespace crease
