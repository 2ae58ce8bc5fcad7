#include "engine/layers/clock.h"

#include <algorithm>

namespace crease {

Clock::Clock(std::vector<double> stepTimes, double endTime) : stepTimes_(std::move(stepTimes)) {
  if (stepTimes_.empty()) stepTimes_.push_back(0);
  const double steps = static_cast<double>(stepTimes_.size()) - 1;
  const double left = endTime - stepTimes_.back();
  if (left > 0) pace_ = std::max(left / std::max(100.0, steps), steps > 0 ? stepTimes_.back() / steps : 0);
}

double Clock::positionOf(double time) const {
  const auto next = std::ranges::lower_bound(stepTimes_, time);
  const auto step = static_cast<double>(next - stepTimes_.begin());
  if (next == stepTimes_.begin()) return 0;
  return step - 1 + (time - next[-1]) / (next == stepTimes_.end() ? pace_ : *next - next[-1]);
}

}  // namespace crease
