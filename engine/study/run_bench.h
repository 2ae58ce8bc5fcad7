#pragma once

#include <memory>
#include <stop_token>
#include <vector>

#include "engine/study/workbench.h"

namespace crease {

struct ShownRun;

/// Computes a scene's runs and lays them on one timeline, keeping each until something that it depends on changes.
class RunBench {
 public:
  RunBench();
  ~RunBench();
  RunBench(const RunBench&) = delete;
  RunBench& operator=(const RunBench&) = delete;

  struct Subject {
    std::shared_ptr<const void> identity;  ///< It stays the same as long as the true problem does.
    std::shared_ptr<const Problem> problem;
    bool standsIn = false;  ///< `problem` is a cheaper one, for a preview.
  };

  /// The runs themselves, which need nothing of the picture.
  void compute(const Scene& scene, const Subject& subject, Effort effort, const std::stop_token& stop);

  /// After `compute`, sets the picture's legend and timeline, and returns the runs that could start. `marks` gets a
  /// layer for each run.
  std::vector<std::shared_ptr<const ShownRun>> fill(Results& results, Effort effort, std::vector<Layer>& marks);

 private:
  struct Kept;
  std::vector<Kept> kept_;
};

}  // namespace crease
