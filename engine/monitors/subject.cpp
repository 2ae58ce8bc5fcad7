#include "engine/monitors/subject.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "engine/basics/text.h"
#include "engine/dynamics/schedule.h"
#include "engine/problem/feasible.h"

namespace crease::monitors {
namespace {

constexpr int fewestSamples = 8;
constexpr int mostSamples = 100'001;

/// The work that one curve may take, and one of its points.
double workOfCurve(bool quick) { return quick ? 5e6 : 6e8; }
double workOfPoint(bool quick) { return quick ? 1e6 : 5e7; }

/// So many of the numbers below `end`, with the first and the last, and gaps that grow.
std::vector<int> spread(int end, int count) {
  count = std::min(count, end);
  std::vector<int> chosen(std::max(count, 0));
  for (int at = 1; at < count; ++at) {
    const double share = at / (count - 1.0);
    chosen[at] = at + static_cast<int>((end - count) * share * share);
  }
  return chosen;
}

/// How much of `given` is gone, to within a factor of two.
double usedOf(const Budget& budget, double given) {
  double used = 64;
  while (used < given && !Budget(budget).spend(given - used)) used *= 2;
  return 0.75 * used;
}

}  // namespace

Series Samples::column(int index) const {
  Series series{at};
  for (const Row& row : rows) series.values.push_back(row.at(index));
  return series;
}

std::string Samples::note() const {
  std::vector<std::string> parts;
  if (!complete) parts.push_back(fmt::format("measured at {} of {} points", at.size(), at.back() + 1));
  if (doubts > 0) parts.push_back(fmt::format("not certified at {} point{}", doubts, doubts == 1 ? "" : "s"));
  if (!fault.empty()) parts.push_back("with gaps: " + fault);
  return fmt::format("{}", fmt::join(parts, "; "));
}

Subject::Subject(const Problem& watched, const Method& by, const RunRequest& asked, const Trajectory& path,
                 Surroundings surroundings, const Budget& allowance)
    : problem(watched),
      f(*watched.whole),
      method(by),
      request(asked),
      run(path),
      around(std::move(surroundings)),
      last(static_cast<int>(path.points.size()) - 1),
      allowance_(allowance),
      work_(allowance),
      smoothed_(asked.settings.contains("envelope") && numberSetting(asked, "envelope") > 0) {}

double Subject::roundingAt(const Vec& point) const {
  thread_local std::vector<Rounded> values;
  f.evaluate(computedSite(point), {}, values);
  return std::isfinite(values.back().error) ? 4 * values.back().error : 0;
}

double Subject::rounding() const {
  double most = 0;
  for (const int k : spread(last + 1, 16)) most = std::max(most, roundingAt(run.points[k]));
  return 16 * most;
}

std::string Subject::pointText(const Vec& point) const {
  Vec shown = point;
  for (double& coordinate : shown)
    coordinate = std::abs(coordinate) < 1e-5 * largest(around.box.size()) ? 0 : coordinate;
  return problem.dimension == 1 ? roundedText(shown.x(), 3)
                                : crease::pointText(coordinatesOf(shown, problem.dimension), 3);
}

/// Returns the mean work that was charged.
double Subject::measureAll(Samples& samples, const std::function<Row(int, Trial&)>& measure) const {
  const int count = static_cast<int>(samples.at.size());
  const double given = workOfPoint(around.quick);
  samples.rows.resize(count);
  std::vector<double> used(count);
  std::vector<char> doubtful(count);
  std::vector<std::string> faults(count);
  tbb::parallel_for(0, count, [&](int at) {
    Budget(allowance_).spend(0);
    Trial trial{Budget(given)};
    try {
      samples.rows[at] = measure(samples.at[at], trial);
    } catch (const InputError& error) {
      samples.rows[at].fill(undefined);
      faults[at] = error.what();
    }
    used[at] = usedOf(trial.budget, given);
    doubtful[at] = static_cast<char>(trial.doubtful || trial.budget.spent());
  });
  samples.doubts = static_cast<int>(std::ranges::count(doubtful, 1));
  const auto first = std::ranges::find_if_not(faults, &std::string::empty);
  samples.fault = first == faults.end() ? "" : *first;
  return std::reduce(used.begin(), used.end()) / std::max(count, 1);
}

Samples Subject::sample(int end, double cost, const std::function<Row(int, Trial&)>& measure) {
  Samples samples{spread(end, fewestSamples)};
  const double each = cost + measureAll(samples, measure);
  const int count = static_cast<int>(std::min<double>(workOfCurve(around.quick) / each, std::min(mostSamples, end)));
  if (count > fewestSamples) {
    samples.at = spread(end, count);
    measureAll(samples, measure);
  }
  samples.complete = std::ssize(samples.at) >= end;
  coarse = coarse || (around.quick && (!samples.complete || samples.doubts > 0));
  return samples;
}

void Subject::follow(const std::function<double(int)>& take) {
  double left = workOfCurve(around.quick);
  int k = 0;
  for (; k < last && left > 0; ++k) {
    work_.spend(0);
    left -= take(k);
  }
  coarse = coarse || (around.quick && k < last);
}

void Subject::afford(double operations) {
  if (!work_.spend(operations) && around.quick) throw Postponed{};
}

std::string Subject::keyOf(const std::string& name, const Box& region) {
  return fmt::format("monitors {} {} {}", name, fmt::join(coordinatesOf(region.lo, maxDimension), ","),
                     fmt::join(coordinatesOf(region.hi, maxDimension), ","));
}

Series tabulate(int end, const std::function<double(int)>& value) {
  Series series{spread(end, end)};
  series.values.reserve(series.at.size());
  for (const int k : series.at) series.values.push_back(value(k));
  return series;
}

Series leastSoFar(Series series) {
  double least = undefined;
  for (double& value : series.values) value = least = std::fmin(least, value);
  return series;
}

}  // namespace crease::monitors
