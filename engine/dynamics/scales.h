#pragma once

#include <string>

#include "engine/dynamics/method.h"

namespace crease {

/// The sizes from which a method's defaults are made, so that they follow a problem that is stretched or scaled.
struct Scales {
  double length = 1;  ///< Half the longest side of the box, grown to hold the start.
  double slope = 1;   ///< The length of a typical gradient there.

  /// The time in which the flow goes about that length.
  [[nodiscard]] double time() const { return length / slope; }
};

Scales scalesOf(const RunRequest& request);

/// A positive number to one digit, as a default.
std::string defaultText(double number);

}  // namespace crease
