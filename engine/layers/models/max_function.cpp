#include "engine/calculus/models/max_function.h"

#include <fmt/format.h>

#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"
#include "engine/layers/shown_run.h"

namespace crease {
namespace {

constexpr const char* plotName = "max function";

Mark plotted(const std::string& id, Role role, Shape shape, int index = -1) {
  return {id, onPlot, role, std::move(shape), index, Stroke::Solid, plotName};
}

std::string variable(int axis) { return {"xyz"[axis]}; }

/// The axes that are minimized over.
std::vector<int> outerAxes(const LayerQuery& query) {
  std::vector<int> axes;
  for (int axis = 0; axis < query.dimension; ++axis) {
    if (axis != query.problem.maxOver) axes.push_back(axis);
  }
  return axes;
}

/// The max function along lines across the box, and the points that attain it.
struct Sweep {
  Curves values;
  Curves ridge;
  bool unbounded = false;

  void add(const LayerQuery& query, Vec point, int axis, int parts) {
    const Box& box = query.frame.box;
    InnerMaximum last;
    for (int at = 0; at <= parts && !query.budget.spent(); ++at) {
      point[axis] = std::lerp(box.lo[axis], box.hi[axis], 1.0 * at / parts);
      const InnerMaximum inner = innerMaximum(query.problem, point, box, query.budget);
      unbounded = unbounded || inner.value == infinity;
      if (std::isfinite(inner.value)) {
        const int up = query.problem.maxOver;
        const bool fresh = !std::isfinite(last.value);
        if (fresh) values.lines.emplace_back();
        if (fresh || std::abs(inner.point[up] - last.point[up]) > box.size()[up] / 5) ridge.lines.emplace_back();
        values.lines.back().emplace_back(point[axis], inner.value, 0);
        ridge.lines.back().push_back(atHeight(inner.point, inner.value, query.dimension));
      }
      last = inner;
    }
  }
};

std::vector<Mark> functionMarks(const LayerQuery& query) {
  const Box& box = query.frame.box;
  const std::vector<int> axes = outerAxes(query);
  const std::string definition = fmt::format(R"(Φ = \operatorname{{max}}_{{{}}}\, f)", variable(query.problem.maxOver));
  if (axes.empty())
    return {caption("max caption", Role::Envelope, definition, "is a number: no variable is minimized")};
  Sweep sweep;
  if (axes.size() == 1) sweep.add(query, box.centre(), axes[0], 200);
  for (int line = 0; axes.size() == 2 && line < 18; ++line) {
    const int fixed = axes[line % 2];
    Vec point = box.centre();
    point[fixed] = std::lerp(box.lo[fixed], box.hi[fixed], (line - line % 2) / 16.0);
    sweep.add(query, point, axes[1 - line % 2], 32);
  }
  const char* says = sweep.values.lines.empty()
                         ? sweep.unbounded ? "is infinite: f has no upper bound" : "has no value in the box"
                     : sweep.unbounded  ? "is infinite where it is not drawn"
                     : axes.size() == 1 ? "is minimized; the curve marks the maximizers"
                                        : "is minimized; the net marks the maximizers";
  std::vector<Mark> marks{{"maximizers", inDomain, Role::Envelope, std::move(sweep.ridge), -1,
                           axes.size() == 1 ? Stroke::Bold : Stroke::Solid},
                          caption("max caption", Role::Envelope, definition, says)};
  if (axes.size() == 2) {
    marks.push_back(
        plotted("max plot", Role::Envelope,
                Plot{.title = "The max function at the iterates", .across = "k", .up = "Φ", .timed = true}));
    return marks;
  }
  const std::string across = variable(axes[0]);
  marks.push_back(plotted("max plot", Role::Envelope, Plot{"The max function", across, "Φ(" + across + ")"}));
  marks.push_back(plotted("max function", Role::Envelope, std::move(sweep.values)));
  return marks;
}

std::vector<Mark> iterateMarks(const LayerQuery& query) {
  const std::vector<int> axes = outerAxes(query);
  const Box& box = query.frame.box;
  std::vector<Mark> marks;
  for (const auto& run : query.runs) {
    const std::vector<Vec>& path = run->trajectory->points;
    Track track{.stepped = true};
    const size_t stride = path.size() / 600 + 1;
    for (size_t at = 0; at < path.size() && !axes.empty() && !query.budget.spent(); at += stride) {
      const double across = axes.size() == 1 ? path[at][axes[0]] : run->positions[at];
      if (axes.size() == 1 && (across < box.lo[axes[0]] || across > box.hi[axes[0]])) continue;
      const double value = innerMaximum(query.problem, path[at], box, query.budget).value;
      if (!std::isfinite(value)) continue;
      track.stops.push_back(static_cast<int>(track.points.size()));
      track.points.emplace_back(across, value, 0);
      track.times.push_back(run->positions[at]);
    }
    if (!track.points.empty())
      marks.push_back(plotted(fmt::format("max track {}", run->index), Role::Run, std::move(track), run->index));
  }
  return marks;
}

Facts facts(const LayerQuery& query) {
  if (query.problem.maxOver < 0) return {};
  const InnerMaximum inner = innerMaximum(query.problem, query.point, query.frame.box, query.budget);
  if (!std::isfinite(inner.value)) return {{"max_function", Facts{{"value"}, {"unbounded", inner.value == infinity}}}};
  return {{"max_function", Facts{{"value", inner.value}, {"maximizer", inner.point}, {"unbounded", false}}}};
}

/// A part that is empty unless the problem is min-max.
template <std::vector<Mark> (*marks)(const LayerQuery&)>
std::vector<Mark> ofMinMax(const LayerQuery& query) {
  return query.problem.maxOver >= 0 ? marks(query) : std::vector<Mark>();
}

}  // namespace

OptionalLayer maxFunctionLayer() {
  return {.name = "max-function",
          .title = "Max function",
          .meaning = "The largest value over the maximized variable: the function that a min-max problem minimizes.",
          .role = Role::Envelope,
          .parts = {{0, ofMinMax<functionMarks>}, {usesRuns, ofMinMax<iterateMarks>}},
          .facts = facts,
          .automatic = [](const Problem& problem) { return problem.maxOver >= 0; }};
}

}  // namespace crease
