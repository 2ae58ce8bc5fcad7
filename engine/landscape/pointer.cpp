#include "engine/landscape/pointer.h"

#include <algorithm>

#include "engine/basics/text.h"

namespace crease {

Vec Pointer::offset(const Vec& place) const {
  return (reach_.array() > 0).select((place - point_).cwiseQuotient(reach_), 0);
}

Vec Pointer::rounded(const Vec& place, int digits) const {
  Vec result = point_;
  for (int axis = 0; axis < maxDimension; ++axis) {
    if (reach_[axis] > 0)
      result[axis] = roundToPlace(place[axis], static_cast<int>(std::lround(std::log10(reach_[axis]))) - digits);
  }
  return result;
}

std::optional<Vec> Pointer::shortest(const Vec& place, std::span<const int> functions, int fewestDigits) const {
  for (int digits = fewestDigits; digits <= 12; ++digits) {
    if (liesOn(rounded(place, digits), functions)) return rounded(place, digits);
  }
  return liesOn(place, functions) ? std::optional(place) : std::nullopt;
}

bool Pointer::liesOn(const Vec& place, std::span<const int> functions) const {
  std::vector<Rounded> values;
  objective_.evaluate(Site::at(place), {}, values);
  return offset(place).norm() <= 1.5 &&
         std::ranges::all_of(functions, [&](int function) { return values[function].value == 0; });
}

}  // namespace crease
