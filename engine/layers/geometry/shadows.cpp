#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/text.h"
#include "engine/geometry/identification.h"
#include "engine/layers/geometry/common.h"
#include "engine/layers/shown_run.h"

namespace crease {
namespace {

constexpr int mostShadows = 2000;
constexpr int mostJoins = 120;

Vec onManifold(const Manifold& manifold, const Vec& foot, int dimension) {
  return atHeight(foot, manifold.value(foot), dimension);
}

void addShadows(const LayerQuery& query, const Manifold& manifold, const ShownRun& run, std::vector<Mark>& marks) {
  const std::vector<Vec>& points = run.trajectory->points;
  const int last = static_cast<int>(points.size()) - 1;
  Track track{.stepped = !run.method->continuous};
  const double spacing = run.positions.back() / (track.stepped ? mostJoins : mostJoins / 4);
  double due = 0;
  for (int at = 0; at <= last && query.budget.spend(manifold.cost());
       at = at == last ? last + 1 : std::min(last, at + last / mostShadows + 1)) {
    const std::optional<Vec> foot = manifold.nearest(points[at]);
    if (!foot || !std::isfinite(manifold.value(*foot))) continue;
    if (track.stepped) track.stops.push_back(static_cast<int>(track.points.size()));
    track.points.push_back(onManifold(manifold, *foot, query.dimension));
    track.times.push_back(run.positions[at]);
    if (run.positions[at] < due || manifold.distance(points[at]) == 0) continue;
    due = run.positions[at] + spacing;
    const Curves join{{{atHeight(points[at], run.trajectory->values[at], query.dimension), track.points.back()}}};
    marks.push_back({.id = "join",
                     .spaces = inDomain,
                     .role = Role::Run,
                     .shape = join,
                     .index = run.index,
                     .stroke = Stroke::Faint,
                     .when = {run.positions[at], infinity}});
  }
  if (!track.points.empty())
    marks.push_back(
        {fmt::format("shadow {}", run.index), inDomain, Role::Run, std::move(track), run.index, Stroke::Dashed});
}

void addIdentification(const LayerQuery& query, const Manifold& manifold, const ShownRun& run,
                       std::vector<Mark>& marks) {
  const Trajectory& path = *run.trajectory;
  const std::optional<int> first = identifiedAt(manifold, path.points, path.status == Status::Stationary, query.budget);
  std::string text = "does not identify M in this run";
  if (first) {
    text = *first == 0              ? "starts and stays on M"
           : run.method->continuous ? "identifies M at t = " + roundedText(path.times[*first], 3)
                                    : fmt::format("identifies M at step {}", *first);
    marks.push_back(
        {"identified", onTimeline, Role::Manifold, Label{Vec(run.positions[*first], 0, 0), "on M"}, run.index});
  }
  marks.push_back(caption("identification", Role::Run, "", run.method->title + " " + text));
  marks.back().index = run.index;
}

std::vector<Mark> marks(const LayerQuery& query) {
  const auto say = [](const std::string& text) {
    return caption("shadow caption", Role::Manifold, "P_{M}(x_{k})", text);
  };
  if (query.runs.empty()) return {say("needs a run")};
  const LocalGeometry geometry = chosenGeometry(query);
  if (!geometry.active() || geometry.stratum.codimension() == 0)
    return {say("needs an active manifold: put the probe on a valley")};
  std::vector<Mark> marks;
  for (const auto& run : query.runs) {
    addShadows(query, geometry.stratum, *run, marks);
    addIdentification(query, geometry.stratum, *run, marks);
  }
  return marks;
}

/// The step being shown, as its tangent part and then its normal part at the shadow of its start.
std::vector<Mark> stepMarks(const LayerQuery& query) {
  if (query.runs.empty()) return {};
  const LocalGeometry geometry = chosenGeometry(query);
  const Manifold& manifold = geometry.stratum;
  if (!geometry.active() || manifold.codimension() == 0) return {};
  std::vector<Mark> marks;
  for (const auto& run : query.runs) {
    const auto at = std::ranges::lower_bound(run->positions, query.step) - run->positions.begin();
    if (run->method->continuous || at + 1 >= std::ssize(run->positions)) continue;
    const Vec& from = run->trajectory->points[at];
    const Vec& to = run->trajectory->points[at + 1];
    const std::optional<Vec> foot = manifold.nearest(from);
    if (!foot) continue;
    const Vec corner = from + manifold.tangential(*foot, to - from);
    for (const auto& [role, tail, head] :
         {std::tuple(Role::Tangent, from, corner), std::tuple(Role::Normal, corner, to)}) {
      if ((head - tail).norm() > 1e-9 * (to - from).norm())
        marks.push_back(
            {"part of step", inDomain, role, Arrow{lifted(query.objective, tail), lifted(query.objective, head)}});
    }
    if (run != query.runs.front()) continue;
    marks.push_back(caption("split", Role::Tangent, "",
                            fmt::format("This step: {} along M, {} across", roundedText((corner - from).norm(), 2),
                                        roundedText((to - corner).norm(), 2))));
  }
  return marks;
}

}  // namespace

OptionalLayer shadowsLayer() {
  return {.name = "shadows",
          .title = "Shadows",
          .meaning = "Each iterate's nearest point on the active manifold, and each step along it and across it.",
          .role = Role::Manifold,
          .parts = {{usesProbe | usesRuns, marks}, {usesProbe | usesRuns | usesStep, stepMarks}},
          .options = {manifoldOption()}};
}

}  // namespace crease
