#pragma once

#include <vector>

namespace crease {

/// Puts the flow's time on a timeline of steps. At step k the flow is at the time Σα that a method has covered in k
/// steps, so the two move together. After the method's last step, or with no method, it goes on at an even pace.
class Clock {
 public:
  /// `stepTimes` are the method's, and may be empty. `endTime` is that of the longest flow.
  Clock(std::vector<double> stepTimes, double endTime);

  [[nodiscard]] double positionOf(double time) const;
  /// The flow's time for each step after the method's.
  [[nodiscard]] double pace() const { return pace_; }
  bool operator==(const Clock&) const = default;

 private:
  std::vector<double> stepTimes_;
  double pace_ = 1;
};

}  // namespace crease
