#include "engine/study/run_bench.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "engine/basics/text.h"
#include "engine/layers/clock.h"
#include "engine/layers/drawing.h"
#include "engine/layers/ground.h"
#include "engine/layers/layers.h"
#include "engine/layers/shown_run.h"
#include "engine/study/memo.h"

namespace crease {
namespace {

constexpr double quickRun = 3e6;
constexpr double quickDraping = 6e5;
constexpr double fullDraping = 4e6;

struct Outcome {
  const Method* method = nullptr;
  RunRequest request;
  Trajectory trajectory;  ///< Empty if the run could not start.
  LegendEntry legend;
  bool provisional = false;
};
using SharedOutcome = std::shared_ptr<const Outcome>;

std::string outcomeOf(const Trajectory& run, bool continuous) {
  const bool rests = !run.events.empty() && run.events.back().kind == EventKind::Rest;
  const double end = run.status == Status::Stationary ? (rests ? run.events.back().time : 0) : run.times.back();
  const std::string when = continuous ? "t = " + roundedText(end, 3) : fmt::format("step {}", run.points.size() - 1);
  std::vector<std::string> remarks;
  if (run.status != Status::Finished) {
    const std::array words{"", "stationary", "diverged", "found no subgradient", "cut short"};
    remarks.push_back(fmt::format("{} at {}", words.at(static_cast<size_t>(run.status)), when));
  }
  if (!run.unique) remarks.emplace_back("one of several solutions");
  if (!run.certified) remarks.emplace_back("not certified");
  if (drawingStride(run) > 1) remarks.push_back(fmt::format("1 point in {} drawn", drawingStride(run)));
  return fmt::format("{}", fmt::join(remarks, ", "));
}

Outcome perform(const RunRequest& request, const Run& run, Effort effort, const std::stop_token& stop) {
  Outcome outcome{.request = request, .legend = {run.method}};
  try {
    const Method& method = *(outcome.method = &findMethod(run.method));
    // The first setting is the one that matters most. The others show when the user has set them.
    outcome.request.settings = settingsOf(method, request);
    for (const Setting& setting : method.settings) {
      const bool leads = &setting == &method.settings.front() && !method.continuous && !setting.advanced;
      if ((!leads && !run.settings.contains(setting.name)) || setting.name == "picks") continue;
      outcome.legend.name += fmt::format(", {} {}", setting.name, outcome.request.settings.at(setting.name));
    }
    if (run.settings.contains("picks")) outcome.legend.name += ", with picks";
    Budget budget(effort == Effort::Quick ? quickRun : runOperations, stop);
    outcome.trajectory = runMethod(method, outcome.request, budget);
    outcome.provisional = effort == Effort::Quick && budget.spent();
    outcome.legend.outcome = outcomeOf(outcome.trajectory, method.continuous);
  } catch (const InputError& error) {
    const std::string message = error.what();
    outcome.legend = {outcome.legend.name, message.substr(0, message.find('\n')), true};
  }
  return outcome;
}

/// How runs are laid on the timeline.
struct Pacing {
  std::string align;
  SharedOutcome leader;  ///< The first method with steps. Flows keep up with it, unless all are aligned by time.
  double flowEnd = 0;
  double perStep = 0;  ///< Unless they are aligned by steps: the time or the oracle calls that a step stands for.
  bool operator==(const Pacing&) const = default;

  [[nodiscard]] Clock clock() const { return {leader ? leader->trajectory.times : std::vector<double>(), flowEnd}; }

  [[nodiscard]] static const std::vector<double>& callsOf(const Trajectory& run) {
    return run.calls.size() == run.times.size() ? run.calls : run.times;
  }

  [[nodiscard]] std::vector<double> positionsOf(const Outcome& outcome) const {
    const bool flow = outcome.method->continuous;
    std::vector<double> positions = align == "calls" && !flow ? callsOf(outcome.trajectory) : outcome.trajectory.times;
    if (flow && align != "time") {
      std::ranges::transform(positions, positions.begin(), [steps = clock()](double t) { return steps.positionOf(t); });
      if (perStep == 0) return positions;
      const std::vector<double>& calls = callsOf(leader->trajectory);
      for (double& position : positions) position *= calls.back() / std::max<double>(std::ssize(calls) - 1, 1);
    }
    if (perStep == 0) std::iota(positions.begin(), positions.end(), 0.0);
    for (double& position : positions) position /= perStep > 0 ? perStep : 1;
    return positions;
  }
};

Pacing pacingOf(const std::vector<SharedOutcome>& outcomes, const std::string& align) {
  Pacing pacing{align};
  double end = 0;
  double steps = 1;
  for (const SharedOutcome& outcome : outcomes) {
    if (outcome->legend.failed) continue;
    const Trajectory& run = outcome->trajectory;
    if (align == "time") end = std::max(end, run.times.back());
    if (outcome->method->continuous) {
      pacing.flowEnd = std::max(pacing.flowEnd, run.times.back());
      continue;
    }
    if (!pacing.leader) pacing.leader = outcome;
    if (align == "calls") end = std::max(end, Pacing::callsOf(run).back());
    steps = std::max<double>(steps, std::ssize(run.points) - 1);
  }
  if (pacing.leader && end > 0) pacing.perStep = align == "calls" ? std::ceil(end / steps) : end / steps;
  if (pacing.perStep == 0) pacing.align = "steps";
  return pacing;
}

}  // namespace

struct RunBench::Kept {
  struct Drawing {
    std::vector<Mark> marks;
    bool provisional;
  };

  Memo<std::tuple<std::shared_ptr<const void>, Run, Box>, Outcome> outcome;
  Memo<std::pair<SharedOutcome, Pacing>, ShownRun> shown;
  Memo<std::tuple<SharedOutcome, std::shared_ptr<const ShownRun>, Box, Range>, Drawing> marks;
};

RunBench::RunBench() = default;
RunBench::~RunBench() = default;

void RunBench::compute(const Scene& scene, const Subject& subject, Effort effort, const std::stop_token& stop) {
  const Box box = scene.region(subject.problem->dimension);
  kept_.resize(scene.runs.size());
  for (size_t at = 0; at < kept_.size(); ++at) {
    const Run& run = scene.runs[at];
    const auto make = [&] {
      Outcome outcome = perform(requestOf(run, subject.problem, box), run, effort, stop);
      if (subject.standsIn) outcome.provisional = true;
      if (outcome.provisional && !outcome.legend.failed) outcome.legend.outcome = "computing…";
      return outcome;
    };
    kept_[at].outcome.refined({subject.identity, run, box}, make, effort == Effort::Full);
  }
}

std::vector<std::shared_ptr<const ShownRun>> RunBench::fill(Results& results, Effort effort,
                                                            std::vector<Layer>& marks) {
  const std::vector<Run>& runs = results.scene.runs;
  const Frame& frame = results.ground->frame;
  Picture& picture = results.picture;
  std::vector<SharedOutcome> outcomes;
  for (const Kept& kept : kept_) {
    outcomes.push_back(kept.outcome.last());
    results.complete = results.complete && !outcomes.back()->provisional;
    picture.legend.push_back(outcomes.back()->legend);
  }
  const Pacing pacing = pacingOf(outcomes, results.scene.align);
  picture.timePerStep = pacing.leader || pacing.flowEnd == 0 ? pacing.perStep : pacing.clock().pace();
  if (pacing.align == "calls") picture.pace = "\\mathrm{calls}";

  std::vector<std::shared_ptr<const ShownRun>> started;
  for (int at = 0; at < std::ssize(runs); ++at) {
    const SharedOutcome& outcome = outcomes[at];
    std::shared_ptr<const ShownRun> shown;
    if (!outcome->legend.failed) {
      const bool paced = outcome->method->continuous || pacing.perStep > 0;
      shown = started.emplace_back(kept_[at].shown.get({outcome, paced ? pacing : Pacing()}, [&] {
        return ShownRun{
            at, outcome->method, outcome->request, {outcome, &outcome->trajectory}, pacing.positionsOf(*outcome)};
      }));
      picture.length = std::max(picture.length, std::ceil(shown->positions.back() - 1e-6));
    }
    const auto draw = [&] {
      const Objective& objective = outcome->request.objective();
      Budget budget(effort == Effort::Quick ? quickDraping : fullDraping);
      std::vector<Mark> drawn = shown ? runMarks(objective, frame, *shown, budget) : std::vector<Mark>();
      drawn.push_back(startMark(objective, outcome->request.start, at));
      return Kept::Drawing{std::move(drawn), effort == Effort::Quick && budget.spent()};
    };
    const auto drawing =
        kept_[at].marks.refined({outcome, shown, frame.box, frame.heights}, draw, effort == Effort::Full);
    results.complete = results.complete && !drawing->provisional;
    marks.emplace_back(drawing, &drawing->marks);
  }
  return started;
}

}  // namespace crease
