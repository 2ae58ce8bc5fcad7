#pragma once

#include <limits>
#include <string>
#include <string_view>

namespace crease {

/// A whole number from `least` up to the limit `most`. `what` names it in the error.
int parseCount(const std::string& text, std::string_view what, int least, int most = std::numeric_limits<int>::max());

}  // namespace crease
