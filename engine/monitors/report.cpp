#include "engine/monitors/report.h"

#include <algorithm>

namespace crease::monitors {
namespace {

template <class Value>
Fact factIf(bool known, const std::string& name, const Value& value) {
  return known ? Fact{name, value} : Fact{name};
}

/// The last place that has all that there is to compare, or −1.
int lastCompared(const Report& report) {
  int at = static_cast<int>(report.measured.at.size()) - 1;
  while (at >= 0 && (std::isnan(report.measured.values[at]) || (!report.bound.empty() && std::isnan(report.bound[at]))))
    --at;
  return at;
}

}  // namespace

void Report::measure(const Samples& samples) {
  measured = samples.column(0);
  if (!samples.fault.empty() && std::ranges::all_of(measured.values, [](double value) { return std::isnan(value); }))
    throw Unmet(samples.fault);
  note = samples.note();
}

void Report::promise(const std::function<double(int)>& value) {
  bound.clear();
  for (const int k : measured.at) {
    const double promised = value(k);
    bound.push_back(std::isfinite(promised) ? promised : undefined);
  }
}

std::vector<int> Report::excesses() const {
  std::vector<int> places;
  for (int at = 0; at < std::ssize(bound); ++at) {
    const double over = measured.values[at] - bound[at];
    const double excess = sense == Sense::AtMost ? over : sense == Sense::AtLeast ? -over : std::abs(over);
    const double size = std::min(std::abs(measured.values[at]), std::abs(bound[at]));
    if (excess > tolerance * size + noise) places.push_back(at);
  }
  return places;
}

Report complete(Report report, const std::function<void(Report&)>& fill) {
  try {
    fill(report);
    if (lastCompared(report) < 0) throw Unmet("the run has no step at which to measure it");
  } catch (const InputError& error) {
    report.unmet = error.what();
    report.bound.clear();
  } catch (const Postponed&) {
    report.pending = true;
    report.bound.clear();
  }
  return report;
}

Facts factsOf(const Report& report) {
  const int at = lastCompared(report);
  const bool bounded = !report.bound.empty();
  const std::vector<int> excesses = report.excesses();
  Facts constants;
  Facts proved;
  for (const Constant& constant : report.constants) {
    constants.push_back({constant.name, constant.value});
    if (constant.source != Source::Given) proved.push_back({constant.name, constant.source == Source::Proved});
  }
  const bool judged = bounded && (report.decisive() || (report.force == Force::Subsampled && excesses.empty()));
  return {{"applies", report.unmet.empty()},
          factIf(judged, "holds", excesses.empty()),
          factIf(!report.unmet.empty(), "failed_hypothesis", report.unmet),
          factIf(at >= 0, "at", at >= 0 ? report.measured.at[at] + 0.0 : 0),
          factIf(at >= 0, "measured", at >= 0 ? report.measured.values[at] : 0),
          factIf(at >= 0 && bounded, "bound", at >= 0 && bounded ? report.bound[at] : 0),
          {"violations", static_cast<double>(excesses.size())},
          factIf(!excesses.empty(), "first_violation", excesses.empty() ? 0 : report.measured.at[excesses[0]] + 0.0),
          {"in_expectation", report.force == Force::InExpectation},
          {"constants", std::move(constants)},
          {"proved", std::move(proved)},
          {"note", report.note}};
}

}  // namespace crease::monitors
