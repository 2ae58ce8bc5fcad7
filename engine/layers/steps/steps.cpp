#include <fmt/format.h>

#include "engine/dynamics/oracle.h"
#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"
#include "engine/layers/shown_run.h"
#include "engine/layers/steps/magnifier.h"
#include "engine/layers/steps/telling.h"

namespace crease {
namespace {

/// Draws the phases of one run.
class Illustrator {
 public:
  Illustrator(const LayerQuery& query, const ShownRun& run) : query_(query), run_(run), objective_(query.objective) {}

  std::vector<Mark> draw(const Telling& telling) {
    for (const TimedPhase& timed : telling.phases) {
      const Phase& phase = timed.phase;
      const std::string gap = timed.skipped > 0 ? fmt::format(" ({} phases left out)", timed.skipped) : "";
      const std::string title = fmt::format("{}, k = {}{}", run_.method->title, timed.k, gap);
      const Mark listing{"", onPlot, Role::Run, Listing{title, telling.lines, phase.line, phase.numbers}};
      add({listing}, timed.when);
      // The last line stays lit while longer runs go on.
      if (&timed == &telling.phases.back() && std::isinf(timed.shownUntil))
        add({listing}, {timed.when.hi, timed.shownUntil});
      for (size_t at = 0; at < phase.figures.size(); ++at)
        add(marksOf(phase.figures[at], timed.k), {timed.when.lo, timed.figureUntil[at]});
      add(phase.marks, {timed.when.lo, timed.shownUntil});
      if (phase.choice) add({handleOf(*phase.choice, timed.k)}, {timed.when.lo, timed.shownUntil});
    }
    return std::move(marks_);
  }

 private:
  void add(std::vector<Mark> marks, Range when) {
    for (Mark& mark : marks) {
      if (mark.id.empty()) mark.id = fmt::format("phase {}", marks_.size());
      if (mark.role == Role::Run) mark.index = run_.index;
      mark.when = when;
      marks_.push_back(std::move(mark));
    }
  }

  /// With one variable, gradients stand on the graph of ∂f, above the iterate.
  [[nodiscard]] unsigned gradientSpace() const { return query_.dimension == 1 ? onSlopes : inGradientSpace; }
  [[nodiscard]] Vec asGradient(const Vec& gradient, int k) const {
    return query_.dimension == 1 ? Vec(run_.trajectory->points[k].x(), 0, gradient.x()) : gradient;
  }

  [[nodiscard]] std::vector<Mark> marksOf(const Phase::Figure& figure, int k) const {
    if (figure.kind == Phase::Figure::Kind::Graph) {
      return graphMarks(query_, fmt::format("phase {}", marks_.size()), figure.role, figure.function,
                        {figure.points[0], figure.points[1]});
    }
    std::vector<Mark> marks = figureMarks(figure, query_.dimension, run_.index, [&](const Vec& point, int at) {
      query_.budget.spend(figure.inGradientSpace() ? 1 : objective_.cost());
      return figure.inGradientSpace() ? asGradient(point, k) : liftedFor(figure, objective_, point, at);
    });
    for (Mark& mark : marks) mark.spaces = figure.inGradientSpace() ? gradientSpace() : inDomain;
    return marks;
  }

  [[nodiscard]] Mark handleOf(const Phase::Choice& choice, int k) const {
    const int dimension = query_.dimension;
    const auto drag = [vertices = choice.vertices, picks = parsePicks(run_.request.settings.at("picks"), dimension), k,
                       dimension, index = run_.index](const Vec& to) {
      // Later picks were made at points that the run will no longer visit.
      Picks kept(picks.begin(), picks.lower_bound(k));
      kept[k] = nearestInHull(dimension == 1 ? Vec(to.z(), 0, 0) : lowered(to, dimension), vertices);
      return Edit{Edit::Target::RunSetting, "picks", picksText(kept, dimension), index};
    };
    return {fmt::format("pick {}", k), gradientSpace(), Role::Run, Handle{asGradient(choice.taken, k), drag}};
  }

  const LayerQuery& query_;
  const ShownRun& run_;
  const Objective& objective_;
  std::vector<Mark> marks_;
};

std::vector<Mark> marks(const LayerQuery& query) {
  const ShownRun& run = chosenRun(query);
  return Illustrator(query, run).draw(tellingOf(query, run));
}

}  // namespace

OptionalLayer stepsLayer() {
  return {.name = "steps",
          .title = "Inside a step",
          .meaning = "A method's pseudo-code, line by line, with its numbers and what each line does.",
          .role = Role::Sample,
          .parts = {{usesRuns | usesStep, marks}, {usesRuns | usesStep | usesSlice, stepCloseUp}},
          .options = {runOption()}};
}

}  // namespace crease
