#include "views/ticks.h"

#include <fmt/format.h>

#include <cmath>

#include "engine/basics/text.h"

namespace crease {
namespace {

int leadingPlace(double number) { return static_cast<int>(std::floor(std::log10(number) + 0.01)); }

}  // namespace

Ticks ticksFor(const std::string& name, double lo, double hi, double count, bool whole) {
  std::vector<double> values;
  for (int more = 0; more < 4 && values.size() < 2; ++more) {
    values = roundNumbers(lo, hi, whole ? std::min(count + more, hi - lo) : count + more);
  }
  Ticks result{.name = name};
  if (values.size() < 2) return result;

  const int last = leadingPlace(values[1] - values[0]);
  const auto leadingAfter = [&](double offset) {
    return leadingPlace(std::max(std::abs(values.front() - offset), std::abs(values.back() - offset)));
  };
  const double offset =
      leadingAfter(0) - last > (last < -3 ? 2 : 3) ? roundToPlace(values[values.size() / 2], last + 2) : 0;
  const int power = last < -3 || leadingAfter(offset) > 4 ? last : 0;
  if (offset != 0) result.name += (offset > 0 ? "-" : "+") + exactText(std::abs(offset));
  if (power != 0)
    result.name = fmt::format("{}×10^{{{}}}", offset != 0 ? "(" + result.name + ")" : result.name, -power);
  for (const double value : values) {
    const double shown = roundToPlace((value - offset) / std::pow(10.0, power), last - power);
    result.ticks.push_back({value, fmt::format("{:.{}f}", shown, std::max(power - last, 0))});
  }
  return result;
}

Ticks logTicksFor(const std::string& name, double lo, double hi, double count) {
  if (std::floor(hi) - std::ceil(lo) < 1) {
    Ticks result = ticksFor(name, std::pow(10.0, lo), std::pow(10.0, hi), count);
    for (Ticks::Tick& tick : result.ticks) tick.value = std::log10(tick.value);
    return result;
  }
  Ticks result{.name = name};
  const int stride = static_cast<int>(std::ceil((hi - lo) / std::max(count, 2.0)));
  for (int power = stride * static_cast<int>(std::ceil(lo / stride)); power <= hi; power += stride) {
    result.ticks.push_back({1.0 * power, power == 0 ? "1" : power == 1 ? "10" : fmt::format("10^{{{}}}", power)});
  }
  return result;
}

}  // namespace crease
