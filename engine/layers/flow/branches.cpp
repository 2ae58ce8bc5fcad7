#include <fmt/format.h>

#include "engine/basics/text.h"
#include "engine/calculus/nearest.h"
#include "engine/dynamics/flow/solve.h"
#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"
#include "engine/layers/shown_run.h"

namespace crease {
namespace {

constexpr size_t mostForks = 4;
constexpr size_t mostWays = 9;

/// The ways that a run took at the forks before this one, and then `way`.
std::vector<int> choicesFor(const Trajectory& flow, size_t fork, int way) {
  std::vector<int> choices;
  choices.reserve(fork + 1);
  for (size_t at = 0; at < fork; ++at) choices.push_back(flow.forks[at].taken);
  choices.push_back(way);
  return choices;
}

/// The solution that parts from the run at a fork, from there on.
std::vector<Vec> pathFrom(const LayerQuery& query, const ShownRun& run, size_t fork, int way) {
  const RunRequest& request = run.request;
  FlowPlan plan = planOf(request.settings);
  plan.branches = choicesFor(*run.trajectory, fork, way);
  const Site start = requireFeasible(*request.problem, request.start, "start");
  const Trajectory flow = solveFlow(*request.problem, start, request.time, plan, query.budget);
  const Fork& parting = run.trajectory->forks[fork];
  std::vector<Vec> path{parting.point};
  path.insert(path.end(),
              flow.points.begin() + (std::ranges::upper_bound(flow.times, parting.time) - flow.times.begin()),
              flow.points.end());
  return path;
}

/// Where a path is first a little way from its start, or its end.
Vec signpostOn(const std::vector<Vec>& path, const Box& box) {
  const double reach = 0.15 * largest(box.size());
  const auto far = std::ranges::find_if(path, [&](const Vec& point) { return (point - path.front()).norm() > reach; });
  if (far == path.end()) return path.back();
  const double before = (far[-1] - path.front()).norm();
  return far[-1] + (*far - far[-1]) * (reach - before) / ((*far - path.front()).norm() - before);
}

void addFork(const LayerQuery& query, const ShownRun& run, size_t index, std::vector<Mark>& marks) {
  const Fork& fork = run.trajectory->forks[index];
  const std::string id = fmt::format("fork {} of run {}", index, run.index);
  Curves others;
  std::vector<std::pair<Vec, Edit>> signposts;
  Dots posts{.glyph = Glyph::Circle};
  for (int way = 0; way < std::ssize(fork.velocities); ++way) {
    if (signposts.size() >= mostWays && way != fork.taken) continue;
    std::vector<Vec> path = pathFrom(query, run, index, way);
    std::vector<int> numbers = choicesFor(*run.trajectory, index, way);
    for (int& number : numbers) ++number;
    const Vec post = signpostOn(path, query.frame.box);
    signposts.emplace_back(
        post, Edit{Edit::Target::RunSetting, "branch", fmt::format("{}", fmt::join(numbers, ",")), run.index});
    marks.push_back({id + " number", inDomain, Role::Run, Label{lifted(query.objective, post), std::to_string(way + 1)},
                     run.index});
    if (way == fork.taken) continue;
    posts.points.push_back(lifted(query.objective, post));
    for (Vec& point : others.lines.emplace_back(std::move(path))) point = lifted(query.objective, point);
  }
  const Vec taken = signposts[std::min<size_t>(fork.taken, mostWays)].first;
  const auto pick = [signposts, dimension = query.dimension](const Vec& to) {
    return std::ranges::min(signposts, {},
                            [&](const auto& post) { return (post.first - lowered(to, dimension)).norm(); })
        .second;
  };
  marks.push_back({id + " others", inDomain, Role::Run, std::move(others), run.index, Stroke::Faint});
  marks.push_back({id + " posts", inDomain, Role::Run, std::move(posts), run.index});
  marks.push_back({id, inDomain, Role::Run, Dots{{lifted(query.objective, fork.point)}, Glyph::Diamond}, run.index});
  marks.push_back({id + " handle", inDomain, Role::Run, Handle{lifted(query.objective, taken), pick}, run.index});
}

std::vector<Mark> marks(const LayerQuery& query) {
  std::vector<Mark> marks;
  const Fork* first = nullptr;
  bool flows = false;
  for (const auto& run : query.runs) {
    flows = flows || run->method->name == "flow";
    const std::vector<Fork>& forks = run->trajectory->forks;
    for (size_t at = 0; at < std::min(forks.size(), mostForks); ++at) addFork(query, *run, at, marks);
    if (first == nullptr && !forks.empty()) first = forks.data();
  }
  marks.push_back(first != nullptr ? caption("branches", Role::Remark, "t = " + roundedText(first->time, 3),
                                             fmt::format("the flow forks, and takes way {} of {}", first->taken + 1,
                                                         first->velocities.size()))
                                   : caption("branches", Role::Remark, "",
                                             flows ? "The flow meets no fork." : "Branches need a run of the flow."));
  return marks;
}

}  // namespace

OptionalLayer branchesLayer() {
  return {.name = "branches",
          .title = "Other solutions",
          .meaning = "The ways that the flow could also go from each fork. Drag the handle to take another.",
          .role = Role::Remark,
          .parts = {{usesRuns, marks}}};
}

}  // namespace crease
