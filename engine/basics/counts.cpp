#include "engine/basics/counts.h"

#include <fmt/format.h>

#include <cmath>

#include "engine/basics/errors.h"
#include "engine/basics/text.h"

namespace crease {

int parseCount(const std::string& text, std::string_view what, int least, int most) {
  const double number = parseNumber(text, what);
  if (number > most) throw InputError(fmt::format("{} {} is past the limit of {}.", what, text, most));
  if (number < least || number != std::floor(number))
    throw InputError(fmt::format("{} must be a whole number, at least {}.", what, least));
  return static_cast<int>(number);
}

}  // namespace crease
