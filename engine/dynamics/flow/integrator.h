#pragma once

#include <optional>

#include "engine/basics/budget.h"
#include "engine/dynamics/flow/legs.h"
#include "engine/dynamics/flow/stepper.h"
#include "engine/dynamics/flow/watch.h"

namespace crease {

/// Integrates one regime up to its first event, adding its points to a trajectory.
class Integrator {
 public:
  /// `run` ends at the site, and goes on until `endTime`.
  Integrator(const Regime& regime, const Site& site, double endTime, Trajectory& run, Budget& budget);

  /// Where the next regime starts, or nothing if the run is over. No event is taken before `shortest` has passed.
  std::optional<Site> run(double shortest);
  [[nodiscard]] const Leg& leg() const { return leg_; }
  [[nodiscard]] double elapsed() const { return elapsed_; }

 private:
  struct Trial {
    double duration;
    std::optional<Moment> moment;
    double error;  ///< As a multiple of the tolerance.
  };

  [[nodiscard]] Trial attempt(double duration) const;
  [[nodiscard]] bool breaks(const Trial& trial) const;
  [[nodiscard]] double remaining() const { return endTime_ - leg_.time - elapsed_; }
  std::optional<Site> reachTip(const Regime::Tip& tip);
  void hopOffTip();
  void accept(const Trial& trial);
  void noticeStiffness(double duration);
  Site locateEvent(Trial past, double shortest);
  Trial findSeam(int guard, const Trial& past);
  Site arrive(const Site& site, double duration);
  std::optional<Site> stall();

  const Regime& regime_;
  VectorField field_;
  double endTime_;
  Trajectory& run_;
  Budget& budget_;
  Leg leg_;
  Moment now_;
  double elapsed_ = 0;  ///< Counted from the leg's start, so that a steep leg late in a run keeps its digits.
  double scale_;
  double clearance_ = infinity;  ///< To the nearest tip.
  int steps_ = 0;
  std::optional<Mat> jacobian_;  ///< Kept while the field is stiff.
};

}  // namespace crease
