#include "engine/basics/text.h"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <charconv>
#include <cmath>

#include "engine/basics/errors.h"

namespace crease {

std::string lowerCase(std::string_view text) {
  static const auto& letters = std::use_facet<std::ctype<char>>(std::locale::classic());
  std::string lower(text);
  letters.tolower(lower.data(), lower.data() + lower.size());
  return lower;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  boost::algorithm::split(parts, text, [separator](char letter) { return letter == separator; });
  for (std::string& part : parts) boost::algorithm::trim(part, std::locale::classic());
  return parts;
}

double parseNumber(std::string_view text, std::string_view what) {
  const std::string plain =
      boost::algorithm::replace_all_copy(boost::algorithm::trim_copy(std::string(text)), "−", "-");
  const char* end = plain.data() + plain.size();
  double number = 0;
  const auto [stop, status] = std::from_chars(plain.data() + (plain.starts_with('+') ? 1 : 0), end, number);
  if (status != std::errc() || stop != end || !std::isfinite(number)) {
    throw InputError(fmt::format("{}: '{}' is not a finite number.{}", what, text,
                                 plain.find(',') == std::string::npos ? "" : " Use a point, not a decimal comma."));
  }
  return number;
}

std::vector<double> parsePoint(std::string_view text, std::string_view what) {
  std::vector<double> point;
  for (const std::string& part :
       split(boost::algorithm::trim_copy_if(std::string(text), boost::is_any_of("()[] ")), ',')) {
    point.push_back(parseNumber(part, what));
  }
  if (point.size() > 3) {
    throw InputError(fmt::format("{}: a point has at most 3 coordinates, and '{}' has {}.", what, text, point.size()));
  }
  return point;
}

// Adding zero turns -0 into 0.
std::string exactText(double number) { return fmt::format("{}", number + 0.0); }

std::string roundedText(double number, int digits) { return fmt::format("{:.{}g}", number + 0.0, digits); }

std::string pointText(std::span<const double> point, int digits) {
  std::vector<std::string> parts;
  for (const double coordinate : point) parts.push_back(roundedText(coordinate, digits));
  return fmt::format("({})", fmt::join(parts, ", "));
}

double roundToPlace(double number, int place) {
  const double unit = std::pow(10.0, std::abs(place));
  const double rounded = place < 0 ? std::round(number * unit) / unit : std::round(number / unit) * unit;
  return std::isfinite(rounded) ? rounded + 0.0 : number;
}

std::vector<double> roundNumbers(double lo, double hi, double count) {
  const double least = (hi - lo) / std::max(count, 1.0);
  if (!std::isnormal(least) || least < 1e-15 * std::abs(lo)) return {};
  const int place = static_cast<int>(std::floor(std::log10(least)));
  const double unit = std::pow(10.0, place);
  double step = 10 * unit;
  for (const double factor : {5.0, 2.0, 1.0}) {
    if (factor * unit >= least * (1 - 1e-9)) step = factor * unit;
  }
  std::vector<double> numbers;
  const auto last = static_cast<long long>(std::floor(hi / step + 1e-9));
  for (auto index = static_cast<long long>(std::ceil(lo / step - 1e-9)); index <= last; ++index) {
    numbers.push_back(roundToPlace(static_cast<double>(index) * step, place));
  }
  return numbers;
}

}  // namespace crease
