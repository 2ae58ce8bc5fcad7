#include "engine/dynamics/flow/portrait.h"

#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"

namespace crease {
namespace {

/// The share of the box between neighbouring paths.
double spacingOf(const LayerQuery& query) {
  const std::string& density = query.options.at("density");
  return std::array{1.0 / 16, 1.0 / 16, 1.0 / 3.5}[query.dimension - 1] * (density == "sparse"  ? 1.5
                                                                           : density == "dense" ? 0.6
                                                                                                : 1);
}

/// Short stretches of a path, about `apart` of the box from each other, to carry its arrowheads.
std::vector<Arrow> headsAlong(const std::vector<Vec>& path, const Box& box, double apart) {
  constexpr double head = 0.032;
  const Vec size = (box.size().array() > 0).select(box.size(), 1);
  std::vector<double> lengths{0};
  for (size_t at = 1; at < path.size(); ++at)
    lengths.push_back(lengths.back() + std::min(1.0, (path[at] - path[at - 1]).cwiseQuotient(size).norm()));
  const auto pointAt = [&](double length) -> Vec {
    const size_t to = std::ranges::lower_bound(lengths, length) - lengths.begin();
    return path[to] + (path[to - 1] - path[to]) * (lengths[to] - length) / (lengths[to] - lengths[to - 1]);
  };
  std::vector<Arrow> heads;
  const int count = lengths.back() < 2.5 * head ? 0 : static_cast<int>(std::ceil(lengths.back() / apart));
  for (int at = 0; at < count; ++at) {
    const double middle = (at + 0.5) * lengths.back() / count;
    heads.push_back({pointAt(middle - head / 2), pointAt(middle + head / 2)});
  }
  return heads;
}

std::vector<Mark> marks(const LayerQuery& query) {
  const Box& box = query.frame.box;
  // With one variable it is the phase line. With three, the paths do not lie in the slice.
  const unsigned spaces = std::array<unsigned, 3>{onMap, inDomain, onGraph}[query.dimension - 1];
  Curves paths{phasePortrait(query.problem, box, query.frame.slope, spacingOf(query), query.budget)};
  std::vector<Mark> marks(1);
  for (std::vector<Vec>& path : paths.lines) {
    for (const auto& [from, to] : headsAlong(path, box, query.dimension == 1 ? 0.1 : 0.45)) {
      marks.push_back({"portrait arrow", spaces, Role::Portrait,
                       Arrow{lifted(query.objective, from), lifted(query.objective, to)}});
    }
    for (Vec& point : path) point = lifted(query.objective, point);
  }
  marks.front() = {"portrait", spaces, Role::Portrait, std::move(paths)};
  if (query.budget.spent() && !query.quick)
    marks.push_back(caption("portrait caption", Role::Portrait, "", "The phase portrait was cut short."));
  return marks;
}

}  // namespace

OptionalLayer portraitLayer() {
  return {.name = "portrait",
          .title = "Phase portrait",
          .meaning = "Evenly spaced paths of the flow, which merge into the kinks.",
          .role = Role::Portrait,
          .parts = {{0, marks}},
          .options = {{"density", "normal", "How close together the paths are.", {"sparse", "normal", "dense"}}}};
}

}  // namespace crease
