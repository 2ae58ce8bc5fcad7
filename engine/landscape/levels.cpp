#include <algorithm>
#include <numeric>

#include "engine/basics/text.h"
#include "engine/landscape/meshes.h"
#include "engine/landscape/volume.h"

namespace crease {
namespace {

/// Shares of the box's volume that may lie below each level.
using Windows = std::array<Range, 3>;

/// Closed surfaces of about a third, two thirds and all of the largest one's width, as shares of its volume.
constexpr Windows nested{{{0.015, 0.07}, {0.18, 0.42}, {0.62, 0.99}}};
constexpr Windows open{{{0.03, 0.13}, {0.22, 0.42}, {0.55, 0.75}}};

/// The number with the fewest digits in a range, and of those the nearest to its middle.
double roundestIn(double lo, double hi) {
  if (lo <= 0 && 0 <= hi) return 0;
  const double middle = std::midpoint(lo, hi);
  const int first = static_cast<int>(std::floor(std::log10(std::abs(middle)))) + 1;
  for (int place = first; place > first - 15; --place) {
    for (const double round : {roundToPlace(middle, place), roundToPlace(2 * middle, place) / 2}) {
      if (lo <= round && round <= hi) return round;
    }
  }
  return middle;
}

}  // namespace

std::vector<double> tellingLevels(const Objective& objective, const Box& box) {
  const int count = objective.cost() < 500 ? 21 : 9;
  // Rounder grids would give a polyhedral function only a few values.
  Field field{.box = box, .counts = {count, count + 2, count + 6}};
  objective.sample(field);
  std::vector<double> values;
  Range rim{infinity, -infinity};
  for (int index = 0; index < field.size(); ++index) {
    const double value = field.values[index];
    if (!(std::abs(value) < 1e300)) continue;
    values.push_back(value);
    if (onRim(field, index)) rim = {std::min(rim.lo, value), std::max(rim.hi, value)};
  }
  std::ranges::sort(values);
  if (values.empty() || values.back() - values.front() <= 1e-13 * std::abs(values.back())) return {};
  const auto size = static_cast<double>(values.size());
  const double below = static_cast<double>(std::ranges::lower_bound(values, rim.lo) - values.begin()) / size;
  const double above = static_cast<double>(values.end() - std::ranges::upper_bound(values, rim.hi)) / size;
  const bool closed = std::max(below, above) > 0.04;
  const auto valueAt = [&](double share) {
    if (closed) share = below >= above ? share * below : 1 - share * above;
    return values[std::lround(share * (size - 1))];
  };
  std::vector<double> levels;
  for (const Range& window : closed ? nested : open) {
    const Range range{valueAt(window.lo), valueAt(window.hi)};
    const double level = roundestIn(std::min(range.lo, range.hi), std::max(range.lo, range.hi));
    if (level < values.back()) levels.push_back(level);
  }
  std::ranges::sort(levels);
  levels.erase(std::ranges::unique(levels).begin(), levels.end());
  if (levels.empty()) levels.push_back(std::midpoint(values.front(), values.back()));
  return levels;
}

}  // namespace crease
