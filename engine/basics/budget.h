#pragma once

#include <limits>
#include <stop_token>
#include <utility>

namespace crease {

/// Thrown through a computation whose result is no longer wanted.
struct Cancelled {};

/// How much work a computation may do. It counts operations, not time, so a result is the same on every machine.
class Budget {
 public:
  Budget() = default;
  explicit Budget(double operations, std::stop_token stop = {}) : left_(operations), stop_(std::move(stop)) {}

  /// Whether anything is left afterwards.
  bool spend(double operations) {
    if (stop_.stop_requested()) throw Cancelled{};
    left_ -= operations;
    return left_ > 0;
  }
  [[nodiscard]] bool spent() const { return left_ <= 0; }

 private:
  double left_ = std::numeric_limits<double>::infinity();
  std::stop_token stop_;
};

}  // namespace crease
