#include "engine/monitors/time_shift.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/text.h"
#include "engine/layers/drawing.h"
#include "engine/layers/monitors/charts.h"
#include "engine/layers/plot_names.h"
#include "engine/layers/shown_run.h"
#include "engine/layers/steps/telling.h"

namespace crease {
namespace {

using namespace monitors;

/// Which part of the run is shown.
struct Window {
  std::shared_ptr<const ShownRun> run;
  double span = 0;
  double tau = 0;

  explicit Window(const LayerQuery& query)
      : run(*std::ranges::find(query.runs, &chosenRun(query), &std::shared_ptr<const ShownRun>::get)) {
    const double end = run->trajectory->times.back();
    if (!(end > 0)) throw InputError("the run has not moved.");
    const std::string& typed = query.options.at("span");
    span = typed == automatic ? parseNumber(roundedText(end / 4, 1), "span") : parseNumber(typed, "span");
    if (span <= 0 || span > end)
      throw InputError(fmt::format("the span must be positive, and at most the run's time of {:.3g}.", end));
    tau = std::clamp(parseNumber(query.options.at("tau"), "shift τ"), 0.0, end - span);
  }

  [[nodiscard]] double positionOf(double time) const {
    return interpolated(run->trajectory->times, run->positions, time);
  }
};

/// It does not depend on τ, so it is kept while that is dragged.
std::vector<Watched> gapsOf(const LayerQuery& query, const Window& window) {
  const ShownRun& run = *window.run;
  const Trajectory& path = *run.trajectory;
  std::string key = fmt::format("shifts {} {} {} {} {}", run.method->name, window.span, run.request.seed,
                                path.points.size(), pointText(coordinatesOf(run.request.start, maxDimension), 17));
  for (const auto& [name, value] : run.request.settings) key += fmt::format(";{}={}", name, value);
  return {{&run, *query.shared(key, [&] {
             Report report;
             withSubject(query, run, [&](Subject& subject) { report = watchShifts(subject, window.span); });
             return report;
           })}};
}

Shift shiftOf(const LayerQuery& query, const Window& window) {
  Shift shift;
  withSubject(query, *window.run,
              [&](Subject& subject) { shift = shiftAt(subject, window.tau, window.span, query.budget); });
  return shift;
}

Curves laidOnGraph(const Objective& objective, const std::vector<Vec>& points) {
  const int parts = objective.dimension() < 3 ? std::clamp(2000 / static_cast<int>(points.size()), 1, 32) : 1;
  std::vector<Vec> line{lifted(objective, points.front())};
  for (size_t at = 1; at < points.size(); ++at) {
    for (int part = 1; part <= parts; ++part)
      line.push_back(lifted(objective, points[at - 1] + (points[at] - points[at - 1]) * part / parts));
  }
  return {{std::move(line)}};
}

Handle tauHandle(const Window& window, double height) {
  const auto drag = [window](const Vec& to) {
    const std::vector<double>& times = window.run->trajectory->times;
    const double tau = std::min(interpolated(window.run->positions, times, to.x()), times.back() - window.span);
    return Edit{Edit::Target::Option, "tau", roundedText(tau, 4)};
  };
  return {Vec(window.positionOf(window.tau), height, 0), drag};
}

std::vector<Mark> plotMarks(const LayerQuery& query) {
  const std::vector<Watched> all = gapsOf(query, Window(query));
  std::vector<Mark> marks = chartMarks(timeShiftPlot, all);
  std::ranges::move(verdictMarks(timeShiftPlot, all), std::back_inserter(marks));
  return marks;
}

std::vector<Mark> shiftMarks(const LayerQuery& query) {
  std::optional<Window> window;
  try {
    window.emplace(query);
  } catch (const InputError&) {
    return {};  // The plot's part says why.
  }
  const Shift shift = shiftOf(query, *window);
  const Objective& f = query.objective;
  const Handle handle = tauHandle(*window, shift.gap);
  const Vec end(window->positionOf(window->tau + window->span), shift.gap, 0);
  const auto onGaps = [](const std::string& id, Shape shape) {
    return Mark{.id = id, .spaces = onPlot, .role = Role::Witness, .shape = std::move(shape), .plot = timeShiftPlot};
  };
  const std::string among = shift.solutions > 1 ? fmt::format("to the nearest of {} solutions", shift.solutions) : "";
  return {{"shifted curve", inDomain, Role::Run, laidOnGraph(f, shift.curve), window->run->index, Stroke::Bold},
          {"solution", inDomain, Role::Bound, laidOnGraph(f, shift.solution), -1, Stroke::Bold},
          {"widest gap", inDomain, Role::Remark, laidOnGraph(f, {shift.onCurve, shift.onSolution}), -1, Stroke::Dashed},
          {"shifted start", inDomain, Role::Witness, Dots{{lifted(f, shift.curve.front())}, Glyph::Circle}},
          {"shifted label", inDomain, Role::Witness, Label{lifted(f, shift.curve.front()), "x(τ)"}},
          {"solution label", inDomain, Role::Bound, Label{lifted(f, shift.solution.back()), "z(T)"}},
          onGaps("span", Arrow{handle.at, end}),
          onGaps("tau label", Label{handle.at, "τ"}),
          onGaps("tau", handle),
          caption("shift", Role::Witness,
                  fmt::format(R"(τ = {},\; T = {},\; \text{{gap}} = {})", roundedText(window->tau, 3),
                              roundedText(window->span, 3), roundedText(shift.gap, 3)),
                  among)};
}

Facts facts(const LayerQuery& query) {
  if (std::ranges::all_of(query.runs, [](const auto& run) { return run->method->continuous; })) return {};
  const Window window(query);
  const Shift shift = shiftOf(query, window);
  Facts all = factsOf(gapsOf(query, window));
  all.insert(all.begin(),
             {{"tau", window.tau}, {"span", window.span}, {"gap", shift.gap}, {"solutions", shift.solutions + 0.0}});
  return {{"time_shift", std::move(all)}};
}

}  // namespace

OptionalLayer timeShiftLayer() {
  return {.name = timeShiftPlot,
          .title = "Time shift",
          .meaning = "The iterates from time τ on, against the nearest solution of the flow from the same point.",
          .role = Role::Witness,
          .parts = {{usesRuns, plotMarks}, {usesRuns, shiftMarks}},
          .options = {{"tau", "0", "The shift τ, in the time Σα. Its handle is on the plot."},
                      {"span", automatic, "For how long a time T they are compared. With auto, a quarter of the run."},
                      runOption()},
          .facts = facts};
}

}  // namespace crease
