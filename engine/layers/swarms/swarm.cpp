#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include "engine/basics/counts.h"
#include "engine/basics/random.h"
#include "engine/calculus/sampling.h"
#include "engine/layers/swarms/common.h"

namespace crease {
namespace {

constexpr int frames = 100;

/// Puts the points on the graph.
void lift(Swarm& swarm, const LayerQuery& query) {
  const BulkEvaluator function(query.objective);
  const size_t count = swarm.frames.front().size();
  const tbb::blocked_range<size_t> all(0, swarm.frames.size() * count, 1024);
  tbb::parallel_for(
      all,
      [&](const tbb::blocked_range<size_t>& range) {
        Budget(query.budget).spend(0);
        const auto entry = [&](size_t at) -> Eigen::Vector3f& {
          return swarm.frames[(range.begin() + at) / count][(range.begin() + at) % count];
        };
        std::vector<Vec> points(range.size());
        for (size_t at = 0; at < points.size(); ++at) points[at] = entry(at).cast<double>();
        const std::vector<double> heights = function.values(points);
        for (size_t at = 0; at < points.size(); ++at)
          entry(at) = atHeight(points[at], heights[at], query.dimension).cast<float>();
      },
      tbb::simple_partitioner());
}

std::vector<Mark> marks(const LayerQuery& query) {
  const ShownRun& run = firstRun(query);
  const Flock flock = flockOf(query, run);
  const Moments moments = momentsOf(run, flock, frames);
  const int wanted = parseCount(query.options.at("starts"), "starts", 1, 100'000);
  // Whoever asks for far more starts than usual will wait longer for them.
  const double patience = query.quick ? 1 : std::clamp(wanted / 4000.0, 1.0, 2.5);
  const double work =
      flock.workPerStart(query.frame.box) + frames * (BulkEvaluator::share * query.objective.cost() + 20);
  const int count = affordable(query, work / patience, wanted);
  // At random, since a grid would fall into lines that look like structure.
  Random random{run.request.seed};
  std::vector<Vec> starts(count);
  for (Vec& start : starts) {
    for (double& share : start) share = random.uniform();
    start = query.frame.box.at(start);
  }
  Swarm swarm{moments.positions, {moments.own.size(), std::vector<Eigen::Vector3f>(count)}};
  flock.release(starts, moments.own, true, query.budget, [&](const Sighting& seen) {
    const bool refused = seen.status == Status::LeftDomain && seen.points.back() == starts[seen.start];
    for (size_t frame = 0; frame < seen.points.size(); ++frame)
      swarm.frames[frame][seen.start] = (refused ? Vec::Constant(undefined) : seen.points[frame]).cast<float>();
  });
  if (query.dimension < 3) lift(swarm, query);
  std::vector<Mark> marks;
  marks.push_back({"swarm", inDomain, Role::Run, std::move(swarm), run.index});
  if (count < wanted && !query.quick)
    marks.push_back(caption("swarm caption", Role::Remark, "", fmt::format("The budget allows {} starts", count)));
  return marks;
}

}  // namespace

OptionalLayer swarmLayer() {
  return {.name = "swarm",
          .title = "Swarm",
          .meaning = "The first run from thousands of random starts at once. Press Play.",
          .role = Role::Run,
          .parts = {{usesRuns, marks}},
          .options = {{"starts", "2000", "How many starts the swarm has."}}};
}

}  // namespace crease
