#pragma once

#include <memory>
#include <vector>

#include "engine/dynamics/stepper.h"

namespace crease {

/// The problem that one step sees.
struct Batch {
  std::shared_ptr<const Problem> problem;
  std::vector<int> rows;  ///< Of the table, from 0. Empty for the whole table or for new samples.
};

/// Mini-batches: each step takes `batch` different rows of the table at random, or that many new samples.
class Batches {
 public:
  /// `batch` and `draw`. `size` is the default of the first.
  static std::vector<Setting> settings(const std::string& size = "all");

  /// Throws InputError if a batch is asked of a problem that has no table.
  explicit Batches(const RunRequest& request);

  /// False if every step sees the whole problem.
  [[nodiscard]] bool sampled() const { return size_ > 0; }
  /// The line of pseudo-code, for a method that is `sampled`. It calls the batch's function f_S.
  [[nodiscard]] std::string line() const;
  /// Draws the step's batch, and tells that line with its graph. Unless `sampled`, it is the problem itself.
  [[nodiscard]] Batch draw(Step& step, int line) const;

 private:
  struct Cache;
  [[nodiscard]] std::shared_ptr<const Problem> compiled(const std::vector<int>& rows, Step& step) const;

  std::shared_ptr<const Problem> problem_;
  Box box_;
  int size_ = 0;
  bool afresh_ = false;
  std::shared_ptr<Cache> cache_;  ///< Copies share it.
};

}  // namespace crease
