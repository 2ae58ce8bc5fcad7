#pragma once

#include "engine/dynamics/first_order.h"
#include "engine/dynamics/schedule.h"

namespace crease {

/// What AdaGrad, RMSProp and Adam share: each axis has a step of its own, α/(√v + ε), where v gathers the squares of
/// that coordinate of the subgradients.
class AxisScaling {
 public:
  /// The method's own settings, with `step` before them, and `epsilon` and the oracle's after.
  static std::vector<Setting> settings(std::vector<Setting> own, const std::string& epsilon);

  explicit AxisScaling(const RunRequest& request)
      : alpha_(request, "step"), epsilon_(nonnegativeSetting(request, "epsilon")) {}

  /// v ← keep v + add g², as the method's own line `own`.
  void gather(const FirstOrder& core, Step& step, int own, const Vec& g, double keep, double add);
  /// x ← x − α direction/(√(v/bias) + ε), as the method's last line.
  void move(const FirstOrder& core, Step& step, int own, const Vec& direction, double bias = 1) const;

  [[nodiscard]] const Vec& squares() const { return v_; }

 private:
  Schedule alpha_;
  double epsilon_;
  Vec v_ = Vec::Zero();
};

/// Draws the box of gradients whose sides are ±`sizes`.
void showSizes(Phase& phase, const Vec& sizes, const std::string& name);

}  // namespace crease
