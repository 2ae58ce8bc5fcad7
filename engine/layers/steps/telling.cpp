#include "engine/layers/steps/telling.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/text.h"
#include "engine/convex/hull.h"
#include "engine/dynamics/walker.h"
#include "engine/layers/drawing.h"
#include "engine/layers/shown_run.h"

namespace crease {
namespace {

using Kind = Phase::Figure::Kind;

/// When runs are aligned by time or by calls, many of a run's steps may share one step of the timeline.
constexpr int mostSteps = 4;
constexpr double never = std::numeric_limits<double>::infinity();

bool replaces(const Phase& later, const Phase::Figure& figure) {
  const auto same = [&](const Phase::Figure& other) {
    return other.name == figure.name && other.inGradientSpace() == figure.inGradientSpace();
  };
  return !figure.name.empty() &&
         (std::ranges::count(later.erased, figure.name) > 0 || std::ranges::any_of(later.figures, same));
}

/// Shares a stretch of the timeline among phases, and works out how long each drawing lasts.
void spread(std::span<TimedPhase> phases, Range stretch, bool last) {
  const auto count = static_cast<double>(phases.size());
  for (size_t at = 0; at < phases.size(); ++at) {
    phases[at].when = {std::lerp(stretch.lo, stretch.hi, static_cast<double>(at) / count),
                       std::lerp(stretch.lo, stretch.hi, static_cast<double>(at + 1) / count)};
  }
  const auto startOf = [&](auto phase) { return phase != phases.end() ? phase->when.lo : last ? never : stretch.hi; };
  for (auto now = phases.begin(); now != phases.end(); ++now) {
    const auto clears = [&](const TimedPhase& later) {
      return later.k != now->k || later.phase.line <= now->phase.line;
    };
    const auto end = std::find_if(now + 1, phases.end(), clears);
    now->shownUntil = startOf(end);
    for (const Phase::Figure& figure : now->phase.figures) {
      const auto replaced = [&](const TimedPhase& later) { return replaces(later.phase, figure); };
      now->figureUntil.push_back(startOf(std::find_if(now + 1, end, replaced)));
    }
  }
}

void addStep(Telling& telling, const Trajectory& run, int k, Budget& budget) {
  Narration narration = narrate(run, k, budget);
  if (!narration.lines.empty()) telling.lines = std::move(narration.lines);
  // The path's head arrives at the last iterate only after the phases of the step that stops there.
  if (k > 0 && k + 1 == std::ssize(run.points)) {
    for (Phase& phase : narration.phases) phase.dots(Role::Run, {run.points[k]}, "x");
  }
  for (int at = 0; at < std::ssize(narration.phases); ++at)
    telling.phases.push_back({std::move(narration.phases[at]), k, at == Narration::firstKept ? narration.skipped : 0});
}

std::vector<std::vector<Vec>> linesOf(const Phase::Figure& figure, int dimension) {
  const Vec& first = figure.points.front();
  if (figure.kind == Kind::Path) return {figure.points};
  if (dimension == 1) return {{first - figure.radii.x() * Vec::UnitX(), first + figure.radii.x() * Vec::UnitX()}};
  std::vector<std::vector<Vec>> rims;
  for (int axis = 0; axis < (dimension == 2 ? 1 : 3); ++axis) {
    for (Vec& point : rims.emplace_back(circle(Vec::Zero(), 1)))
      point = first + figure.radii.cwiseProduct(Vec(point[axis], point[(axis + 1) % 3], point[(axis + 2) % 3]));
  }
  return rims;
}

/// Long straight parts get points between their ends, so that they can follow the graph.
Curves curvesOf(const Phase::Figure& figure, int dimension, const Placing& place) {
  Curves curves;
  for (const std::vector<Vec>& line : linesOf(figure, dimension)) {
    const int parts = figure.heights.empty() ? std::max(1, 96 / static_cast<int>(line.size())) : 1;
    std::vector<Vec>& placed = curves.lines.emplace_back(1, place(line.front(), 0));
    for (int at = 1; at < std::ssize(line); ++at) {
      for (int part = 1; part < parts; ++part)
        placed.push_back(place(line[at - 1] + (line[at] - line[at - 1]) * part / parts, -1));
      placed.push_back(place(line[at], at));
    }
  }
  return curves;
}

}  // namespace

Setting runOption() {
  return {"run", "first", "The number of the run that is shown, or 'first' for the first with steps."};
}

const ShownRun& chosenRun(const LayerQuery& query) {
  const std::string& wanted = query.options.at("run");
  const bool any = wanted == "first";
  const double number = any ? 0 : parseNumber(wanted, "number of the run");
  for (const auto& run : query.runs) {
    if (!run->method->continuous && (any || run->index + 1 == number)) return *run;
  }
  throw InputError(any ? "add a run of a method that has steps." : fmt::format("run {} has no steps.", wanted));
}

int iterateAt(const ShownRun& run, double position) {
  return std::max(static_cast<int>(std::ranges::upper_bound(run.positions, position) - run.positions.begin()) - 1, 0);
}

Telling tellingOf(const LayerQuery& query, const ShownRun& run) {
  const Trajectory& path = *run.trajectory;
  const int moves = static_cast<int>(path.points.size()) - 1;
  const int first = std::min(iterateAt(run, query.step), std::max(moves - 1, 0));
  const int end = std::clamp(iterateAt(run, query.step + 1 - 1e-9) + 1, first + 1, std::max(moves, 1));
  const int stride = (end - first + mostSteps - 1) / mostSteps;
  Telling telling;
  for (int k = first; k < end; k += stride) {
    const size_t before = telling.phases.size();
    const int next = std::min({k + stride, end, moves});
    addStep(telling, path, k, query.budget);
    // The step that finds that there is no move has no stretch of its own, so it shares the last one.
    if (moves > 0 && next == moves && path.status == Status::Stationary) addStep(telling, path, moves, query.budget);
    const Range stretch = moves > 0 ? Range{run.positions[k], run.positions[next]} : Range{-1, 0};
    spread(std::span(telling.phases).subspan(before), stretch, next == moves);
  }
  return telling;
}

Vec liftedFor(const Phase::Figure& figure, const Objective& objective, const Vec& point, int at) {
  if (at >= 0 && at < std::ssize(figure.heights)) return atHeight(point, figure.heights[at], objective.dimension());
  return lifted(figure.function ? *figure.function : objective, point);
}

std::vector<Mark> figureMarks(const Phase::Figure& figure, int dimension, int run, const Placing& place) {
  if (figure.points.empty()) return {};
  std::vector<Vec> points;
  points.reserve(figure.points.size());
  for (int at = 0; at < std::ssize(figure.points); ++at) points.push_back(place(figure.points[at], at));
  Mark mark{.role = figure.role, .index = run, .stroke = figure.stroke};
  Vec named = points.back();
  if (figure.kind == Kind::Dots || figure.kind == Kind::Gradients) {
    mark.shape = Dots{points, figure.glyph};
  } else if (figure.kind == Kind::Arrow || figure.kind == Kind::Vector) {
    mark.shape = points[0] == points[1] ? Shape(Dots{{named}}) : Shape(Arrow{points[0], points[1]});
  } else if (figure.kind == Kind::Hull) {
    mark.shape = ConvexSet{convexHull(points, 1e-9 * largest(Box::around(points).size())), figure.curved};
    named = points.front();
  } else {
    mark.shape = curvesOf(figure, dimension, place);
  }
  std::vector<Mark> marks{mark};
  if (!figure.name.empty()) marks.push_back({"", 0, figure.role, Label{named, figure.name}, run});
  return marks;
}

}  // namespace crease
