#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// Numbers and points as text, whatever the locale.
namespace crease {

std::string lowerCase(std::string_view text);

/// The parts between separators, without surrounding spaces.
std::vector<std::string> split(std::string_view text, char separator);

/// A finite number. `what` names it in the error.
double parseNumber(std::string_view text, std::string_view what);

/// One to three coordinates, as in `1,0.5` or `(1, 0.5)`.
std::vector<double> parsePoint(std::string_view text, std::string_view what);

/// The shortest text that reads back as the same number.
std::string exactText(double number);

/// The number to so many significant digits.
std::string roundedText(double number, int digits);

/// `(1, 0.5)`, to so many significant digits.
std::string pointText(std::span<const double> point, int digits);

/// The nearest number with no digits below 10^place.
double roundToPlace(double number, int place);

/// Round numbers between `lo` and `hi`, at most about `count` of them, a step of 1, 2 or 5 times a power of ten apart.
std::vector<double> roundNumbers(double lo, double hi, double count);

}  // namespace crease
