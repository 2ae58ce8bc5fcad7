#include <fmt/format.h>

#include "engine/basics/counts.h"
#include "engine/basics/random.h"
#include "engine/layers/swarms/common.h"

namespace crease {
namespace {

constexpr int frames = 100;

std::vector<Mark> marks(const LayerQuery& query) {
  const ShownRun& run = firstRun(query);
  const Flock flock = flockOf(query, run);
  const Moments moments = momentsOf(run, flock, frames);
  const int wanted = parseCount(query.options.at("starts"), "starts", 1, 100'000);
  const int count =
      affordable(query, flock.workPerStart(query.frame.box) + frames * (query.objective.cost() + 20), wanted);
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
      swarm.frames[frame][seen.start] =
          (refused ? Vec::Constant(undefined) : lifted(query.objective, seen.points[frame])).cast<float>();
  });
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
