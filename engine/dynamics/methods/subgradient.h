#pragma once

#include <optional>

#include "engine/dynamics/first_order.h"
#include "engine/dynamics/schedule.h"

namespace crease {

/// x ← x − α (g + ν), where ν is uniform in a ball whose radius is the setting `noise`, if the method has that.
/// With a term r, g is a subgradient of the rest and the step ends with r's proximal map.
class SubgradientSteps final : public StepperOf<SubgradientSteps> {
 public:
  explicit SubgradientSteps(const RunRequest& request);

  [[nodiscard]] std::vector<std::string> lines() const override;
  void advance(Step& step) override;

 private:
  FirstOrder core_;
  Schedule alpha_;
  std::optional<Schedule> noise_;
};

/// The setting `noise`, for a method that has none by default.
Setting optionalNoise();

/// Steps that shrink as 1/√k, the first of which goes a good part of the way across the box.
SettingValues shrinkingSteps(const RunRequest& request);

}  // namespace crease
