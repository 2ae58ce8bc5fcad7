#pragma once

#include "engine/dynamics/first_order.h"
#include "engine/dynamics/schedule.h"

namespace crease {

/// m ← βm + g, and a step against m, or with Nesterov's look-ahead against g + βm. This is PyTorch's form, in which the
/// subgradient is always taken at the iterate, and the step multiplies the whole of m.
class MomentumSteps final : public StepperOf<MomentumSteps> {
 public:
  explicit MomentumSteps(const RunRequest& request, bool lookAhead = false)
      : core_(request), alpha_(request, "step"), beta_(request, "momentum"), lookAhead_(lookAhead) {}

  [[nodiscard]] std::vector<std::string> lines() const override;
  void advance(Step& step) override;

 private:
  FirstOrder core_;
  Schedule alpha_;
  Schedule beta_;
  bool lookAhead_;
  Vec m_ = Vec::Zero();
};

/// The heavy ball, of which Nesterov's method changes only the names and the stepper.
Method momentumMethod();

}  // namespace crease
