#pragma once

#include "engine/dynamics/stepper.h"

namespace crease {

class BulkEvaluator;

/// A stepper on its way from one start. It keeps no path, and a copy is a checkpoint.
class Walker {
 public:
  /// Throws DomainError if the function has no value at the start.
  Walker(const Stepper& stepper, std::shared_ptr<const Objective> objective, const Vec& start, std::uint64_t seed);
  Walker(const Walker& other);
  Walker& operator=(const Walker&) = delete;
  ~Walker() = default;

  /// Takes a step, and says whether there is a new iterate. If there is none, the last one stays. Throws InputError for
  /// a schedule that fails, or a start at which the method cannot work.
  bool advance(Budget& budget, Narration* narration = nullptr);

  /// Where `count` steps would lead if the function's value played no part in them. It ends early unless they cost less
  /// than those values do, as steps on a few rows of a long table do.
  [[nodiscard]] std::vector<Vec> scout(int count) const;
  /// Takes the values at the coming iterates from these, as far as it does get there.
  void foresee(const std::vector<Vec>& points, const BulkEvaluator& function);

  [[nodiscard]] bool stopped() const { return progress_.status != Status::Finished; }
  [[nodiscard]] const Progress& progress() const { return progress_; }
  [[nodiscard]] const Stepper& stepper() const { return *stepper_; }
  [[nodiscard]] const std::shared_ptr<const Objective>& objective() const { return objective_; }

 private:
  void arrive(Step& step);
  double valueHere();

  std::unique_ptr<Stepper> stepper_;
  std::shared_ptr<const Objective> objective_;
  int dimension_;
  double cost_;
  Progress progress_;
  double firstSize_;
  double firstValue_;
  bool scouting_ = false;
  std::vector<std::pair<Vec, double>> foreseen_;  ///< The next is last. A copy has none.
};

/// Runs a stepper for the steps of a prepared request, and keeps its path and its checkpoints.
Trajectory walk(const Stepper& stepper, const RunRequest& request, Budget& budget);

/// Replays the step from iterate k of a run. It has no phases if the budget runs out on the way there.
Narration narrate(const Trajectory& run, int k, Budget& budget);

}  // namespace crease
