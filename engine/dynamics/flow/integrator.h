#pragma once

#include <optional>

#include "engine/basics/budget.h"
#include "engine/dynamics/flow/legs.h"
#include "engine/dynamics/flow/plan.h"
#include "engine/dynamics/flow/radau.h"
#include "engine/dynamics/flow/vicinity.h"
#include "engine/dynamics/flow/watch.h"

namespace crease {

/// Integrates one regime up to its first event or the rim of its patch, adding its points to a trajectory.
class Integrator {
 public:
  /// `run` ends at the site, and goes on until `endTime`.
  Integrator(const Regime& regime, const NearbyPart& patch, const Site& site, double endTime, const FlowPlan& plan,
             Trajectory& run, Budget& budget);

  /// Where the next regime starts, or nothing if the run is over. No event is taken before `shortest` has passed.
  std::optional<Site> run(double shortest);
  [[nodiscard]] const Leg& leg() const { return leg_; }
  [[nodiscard]] double elapsed() const { return elapsed_; }
  [[nodiscard]] const Site& site() const { return now_.site; }

 private:
  struct Trial {
    double duration;
    std::optional<Moment> moment;
    double error;           ///< As a multiple of the tolerance.
    bool straight = false;  ///< It is a hop to or from a tip, not a step of the integrator.
  };

  [[nodiscard]] Trial attempt(double duration) const;
  [[nodiscard]] Vec allowedError(const Vec& to) const;
  [[nodiscard]] Mat jacobianAt(const Vec& point) const;
  [[nodiscard]] bool breaks(const Trial& trial) const;
  [[nodiscard]] double remaining() const { return endTime_ - leg_.time - elapsed_; }
  std::optional<Site> reachTip(const Regime::Tip& tip);
  [[nodiscard]] bool grazes() const;
  void hopOffTip();
  [[nodiscard]] Site siteWithin(const Trial& trial, double fraction) const;
  void accept(const Trial& trial);
  void noticeStiffness(double duration);
  Site locateEvent(Trial past, double shortest);
  Trial findSeam(int guard, const Trial& past);
  Site arrive(const Site& site, double duration, bool straight = false);
  std::optional<Site> stall();

  const Regime& regime_;
  const NearbyPart& patch_;
  VectorField field_;
  Grip grip_;
  Site start_;
  double endTime_;
  const FlowPlan& plan_;
  Trajectory& run_;
  Budget& budget_;
  Leg leg_;
  Moment now_;
  double elapsed_ = 0;  ///< Counted from the leg's start, so that a steep leg late in a run keeps its digits.
  double scale_;
  double clearance_ = infinity;  ///< To the nearest tip.
  int steps_ = 0;
  bool stiff_ = false;
};

}  // namespace crease
