// One start under many seeds: the spread of its values, and where its iterates spend their time.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/basics/counts.h"
#include "engine/layers/swarms/common.h"

namespace crease {
namespace {

constexpr int occupationCells = 49;

Setting seedsOption() { return {"seeds", "100", "How many seeds are tried."}; }

struct Spread {
  Moments moments;
  std::vector<std::vector<double>> values;  ///< At each moment, in order.
  Swarm points;

  [[nodiscard]] double quantile(size_t moment, double share) const {
    const double place = share * static_cast<double>(values[moment].size() - 1);
    return std::midpoint(values[moment][static_cast<size_t>(place)],
                         values[moment][static_cast<size_t>(std::ceil(place))]);
  }
  [[nodiscard]] std::vector<Vec> curve(double share) const {
    std::vector<Vec> line;
    line.reserve(values.size());
    for (size_t at = 0; at < values.size(); ++at) line.emplace_back(moments.positions[at], quantile(at, share), 0);
    return line;
  }
};

Spread spreadOf(const LayerQuery& query) {
  const ShownRun& run = firstRun(query);
  const Flock flock = flockOf(query, run);
  const int wanted = parseCount(query.options.at("seeds"), "seeds", 2, 10'000);
  Spread spread{momentsOf(run, flock, 200)};
  const size_t frames = spread.moments.own.size();
  const double heights = static_cast<double>(frames) * query.objective.cost();
  const int count = affordable(query, flock.workPerStart({run.request.start, run.request.start}) + heights, wanted);
  spread.values.assign(frames, std::vector<double>(count));
  spread.points = {spread.moments.positions, {frames, std::vector<Eigen::Vector3f>(count)}};
  flock.release(
      std::vector(count, run.request.start), spread.moments.own, true, query.budget, [&](const Sighting& seen) {
        for (size_t at = 0; at < frames; ++at) {
          const double value = std::fmin(query.objective.value(seen.points[at]), 1e300);
          spread.values[at][seen.start] = value;
          spread.points.frames[at][seen.start] = atHeight(seen.points[at], value, query.dimension).cast<float>();
        }
      });
  for (std::vector<double>& values : spread.values) std::ranges::sort(values);
  return spread;
}

std::vector<Mark> bandMarks(const LayerQuery& query) {
  const Spread spread = spreadOf(query);
  std::vector<Mark> marks;
  for (const double tail : {0.05, 0.25}) {
    std::vector<Vec> outline = spread.curve(tail);
    const std::vector<Vec> upper = spread.curve(1 - tail);
    outline.insert(outline.end(), upper.rbegin(), upper.rend());
    marks.push_back({"band", onChart, Role::Run, Region{{outline}}, 0});
  }
  marks.push_back({"median", onChart, Role::Kink, Curves{{spread.curve(0.5)}}, -1, Stroke::Dashed});
  marks.push_back({"seeds", inDomain, Role::Run, spread.points, 0});
  marks.push_back(
      caption("seeds caption", Role::Remark, "",
              fmt::format("{} seeds: the median (dashed), the middle half, and 5% to 95%", spread.values[0].size())));
  return marks;
}

Facts bandFacts(const LayerQuery& query) {
  if (query.runs.empty()) return {};
  const Spread spread = spreadOf(query);
  const size_t end = spread.values.size() - 1;
  return {{"seeds", Facts{{"count", static_cast<double>(spread.values[end].size())},
                          {"median", spread.quantile(end, 0.5)},
                          {"low", spread.quantile(end, 0.05)},
                          {"high", spread.quantile(end, 0.95)}}}};
}

/// The share of the run's time Σα that is spent in each cell, as seen on the map.
Raster occupationOf(const LayerQuery& query) {
  const Trajectory& path = *firstRun(query).trajectory;
  Raster raster = rasterOver(query, occupationCells);
  const Vec size = raster.box.size();
  const auto [across, up] = axesOf(raster.box);
  std::vector<double> shares(raster.values.size());
  for (size_t k = 0; k + 1 < path.points.size() && path.times.back() > 0; ++k) {
    const Vec place = (path.points[k] - raster.box.lo).cwiseQuotient(size) * occupationCells;
    const double row = raster.rows == 1 ? 0 : place[up];
    if (std::min(place[across], row) < 0 || std::max(place[across], row) >= occupationCells) continue;
    shares[static_cast<int>(row) * occupationCells + static_cast<int>(place[across])] +=
        (path.times[k + 1] - path.times[k]) / path.times.back();
  }
  std::ranges::transform(shares, raster.values.begin(), [](double share) { return static_cast<float>(share); });
  return raster;
}

Vec peakOf(const Raster& raster) {
  return cellCentre(raster, static_cast<int>(std::ranges::max_element(raster.values) - raster.values.begin()));
}

std::vector<Mark> occupationMarks(const LayerQuery& query) {
  Raster raster = occupationOf(query);
  const float most = std::ranges::max(raster.values);
  if (most == 0) return {caption("occupation caption", Role::Memory, "", "The run spends no time in the box")};
  const Vec peak = lifted(query.objective, peakOf(raster));
  const std::string percent = fmt::format("{:.3g}%", 100 * most);
  for (float& share : raster.values) share = std::pow(share / most, 0.4F);
  return {
      {"occupation", query.dimension == 3 ? unsigned{onMap} : inDomain, Role::Memory, std::move(raster), -1,
       Stroke::Bold},
      {"peak", inDomain, Role::Memory, Label{peak, percent}},
      caption("occupation caption", Role::Memory, "Σα_{k}δ_{x_{k}}/Σα_{k}", "is " + percent + " in the darkest cell")};
}

Facts occupationFacts(const LayerQuery& query) {
  if (query.runs.empty()) return {};
  const Raster raster = occupationOf(query);
  return {{"occupation", Facts{{"peak", peakOf(raster)}, {"share", double{std::ranges::max(raster.values)}}}}};
}

}  // namespace

OptionalLayer seedsLayer() {
  return {.name = "seeds",
          .title = "Many seeds",
          .meaning = "The first run under many seeds, with the median and quantiles of its values.",
          .role = Role::Run,
          .parts = {{usesRuns, bandMarks}},
          .options = {seedsOption()},
          .facts = bandFacts};
}

OptionalLayer occupationLayer() {
  return {.name = "occupation",
          .title = "Occupation measure",
          .meaning = "Where the first run spends its time Σα. What stays dark holds its essential accumulation points.",
          .role = Role::Memory,
          .parts = {{usesRuns | usesSlice, occupationMarks}},
          .facts = occupationFacts};
}

}  // namespace crease
