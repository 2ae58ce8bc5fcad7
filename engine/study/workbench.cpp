#include "engine/study/workbench.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/text.h"
#include "engine/calculus/formula_objective.h"
#include "engine/dynamics/method.h"
#include "engine/layers/clock.h"
#include "engine/layers/layers.h"
#include "engine/layers/optional_layers.h"
#include "engine/study/memo.h"

namespace crease {
namespace {

constexpr double quickLandscape = 6e6;
constexpr double fullLandscape = 1.5e9;
constexpr double quickLayer = 1e7;
constexpr double quickRun = 3e6;

using Marks = std::vector<Mark>;
using Problem = std::shared_ptr<const std::shared_ptr<const Objective>>;

struct Survey {
  Landscape landscape;
  Layer layer;
  bool provisional;
};

struct Drawing {
  Marks marks;
  bool provisional = false;
};

struct Outcome {
  Trajectory trajectory;  ///< Empty if the run could not start.
  bool continuous = false;
  LegendEntry legend;
  bool provisional = false;
};

Vec inPlane(const std::vector<double>& point, std::string_view what) {
  if (point.size() > 2)
    throw InputError(fmt::format("{} has three coordinates, and pictures are of two variables.", what));
  return toVec(point);
}

std::string outcomeOf(const Trajectory& run, bool continuous) {
  const bool rests = !run.events.empty() && run.events.back().kind == EventKind::Rest;
  const double end = run.status == Status::Stationary ? (rests ? run.events.back().time : 0) : run.times.back();
  const std::string when = continuous ? "t = " + roundedText(end, 3) : fmt::format("step {}", run.points.size() - 1);
  std::vector<std::string> remarks;
  if (run.status != Status::Finished) {
    const std::array words{"", "stationary", "diverged", "found no subgradient", "cut short"};
    remarks.push_back(fmt::format("{} at {}", words.at(static_cast<size_t>(run.status)), when));
  }
  if (!run.unique) remarks.emplace_back(continuous ? "steepest of several solutions" : "one of several solutions");
  if (!run.certified) remarks.emplace_back("not certified");
  if (drawingStride(run) > 1) remarks.push_back(fmt::format("1 point in {} drawn", drawingStride(run)));
  return fmt::format("{}", fmt::join(remarks, ", "));
}

Outcome perform(const Objective& objective, const ParameterValues& parameters, const Run& run, Effort effort,
                const std::stop_token& stop) {
  Outcome outcome{.legend = {run.method}};
  try {
    const Method& method = findMethod(run.method);
    outcome.continuous = method.continuous;
    // The first setting is the one that matters most. The others show when the user has set them.
    const SettingValues settings = completeSettings(method.settings, run.settings);
    for (const Setting& setting : method.settings) {
      if (&setting != &method.settings.front() && !run.settings.contains(setting.name)) continue;
      outcome.legend.name += fmt::format(", {} {}", setting.name, settings.at(setting.name));
    }
    Budget budget(effort == Effort::Quick ? quickRun : runOperations, stop);
    outcome.trajectory = runMethod(
        method, {objective, parameters, inPlane(run.from, "The start"), run.steps, run.time, run.settings}, budget);
    outcome.provisional = effort == Effort::Quick && outcome.trajectory.status == Status::CutShort;
    outcome.legend.outcome = outcome.provisional ? "computing…" : outcomeOf(outcome.trajectory, method.continuous);
  } catch (const InputError& error) {
    const std::string message = error.what();
    outcome.legend = {outcome.legend.name, message.substr(0, message.find('\n')), true};
  }
  return outcome;
}

}  // namespace

class Workbench::Parts {
 public:
  void fill(Results& results, const Detail& detail, Effort effort, const std::stop_token& stop) {
    const Scene& scene = results.scene;
    const Formula& formula = *formula_.get(scene.formula, [&] { return parseFormula(scene.formula); });
    ParameterValues used;
    ParameterValues all = scene.parameterValues();
    for (const Parameter& parameter : formula.parameters) {
      results.parameters.push_back(parameter.name);
      used[parameter.name] = all.try_emplace(parameter.name, Slider().value).first->second;
    }
    if (formula.dimension > 2) {
      throw InputError(
          "Pictures are of two variables, and this formula has a third. The commands inspect, run and sample take "
          "three.");
    }
    checkBox(scene.box, 2);
    const Problem problem = objective_.get({scene.formula, used}, [&] { return compile(formula, used, 2); });

    const auto look = [&] {
      Budget budget(effort == Effort::Quick ? quickLandscape : fullLandscape, stop);
      Landscape landscape = survey(*problem, scene.box, detail.across, detail.up, budget);
      const bool provisional = effort == Effort::Quick && !landscape.complete;
      Layer layer = std::make_shared<const Marks>(landscapeMarks(landscape));
      return Survey{std::move(landscape), std::move(layer), provisional};
    };
    const std::shared_ptr<const Survey> ground =
        survey_.get({problem, scene.box, detail}, look, needsMore(survey_, effort));
    const Frame& frame = ground->landscape.frame;
    results.landscape = {ground, &ground->landscape};
    results.complete = !ground->provisional;
    results.picture = {scene.title, texText(formula, 2, used), scene.box, frame.heights, frame.slope, ground->layer};

    addRuns(results, problem, all, effort, stop);
    const Vec probe = inPlane(scene.probe, "The probe");
    for (const OptionalLayer& layer : optionalLayers()) {
      if (scene.layers.contains(layer.name)) addLayer(results, layer, problem, effort, stop);
    }
    results.picture.overlays.push_back(
        probe_.get({problem, scene.probe}, [&] { return probeMarks(**problem, probe); }));
  }

 private:
  using Shared = std::shared_ptr<const Outcome>;

  struct RunParts {
    Memo<std::tuple<Problem, ParameterValues, Run>, Outcome> outcome;
    Memo<std::tuple<Shared, std::shared_ptr<const Clock>, Box, Range>, Marks> layer;
  };

  template <class Key, class Value>
  static bool needsMore(const Memo<Key, Value>& memo, Effort effort) {
    return effort == Effort::Full && memo.last() != nullptr && memo.last()->provisional;
  }

  void addLayer(Results& results, const OptionalLayer& layer, const Problem& problem, Effort effort,
                const std::stop_token& stop) {
    const Scene& scene = results.scene;
    const double scale = layer.scale.empty() ? 0 : scene.scales.at(layer.scale).value;
    const auto draw = [&]() -> Drawing {
      Budget budget(effort == Effort::Quick ? quickLayer : probeOperations, stop);
      try {
        Marks marks = layer.marks({**problem, toVec(scene.probe), scale, budget});
        return {std::move(marks), effort == Effort::Quick && budget.spent()};
      } catch (const InputError& error) {
        return {{{layer.name, inGradientSpace, layer.role, Caption{"", layer.title + ": " + error.what()}}}};
      }
    };
    auto& memo = layers_[layer.name];
    const auto drawing = memo.get({problem, scene.probe, scale}, draw, needsMore(memo, effort));
    results.complete = results.complete && !drawing->provisional;
    results.picture.overlays.emplace_back(drawing, &drawing->marks);
  }

  void addRuns(Results& results, const Problem& problem, const ParameterValues& parameters, Effort effort,
               const std::stop_token& stop) {
    const std::vector<Run>& runs = results.scene.runs;
    Picture& picture = results.picture;
    runs_.resize(runs.size());
    std::vector<Shared> outcomes;
    Shared leader;  // The first method with steps sets the flows' pace.
    double endTime = 0;
    for (size_t at = 0; at < runs.size(); ++at) {
      auto& memo = runs_[at].outcome;
      const Shared& outcome = outcomes.emplace_back(memo.get(
          {problem, parameters, runs[at]}, [&] { return perform(**problem, parameters, runs[at], effort, stop); },
          needsMore(memo, effort)));
      results.complete = results.complete && !outcome->provisional;
      picture.legend.push_back(outcome->legend);
      if (outcome->legend.failed) continue;
      if (outcome->continuous) endTime = std::max(endTime, outcome->trajectory.times.back());
      if (!outcome->continuous && !leader) leader = outcome;
      if (!outcome->continuous)
        picture.length = std::max(picture.length, static_cast<double>(outcome->trajectory.points.size() - 1));
    }
    const auto clock = clock_.get(
        {leader, endTime}, [&] { return Clock(leader ? leader->trajectory.times : std::vector<double>(), endTime); });
    picture.length = std::max(picture.length, std::ceil(clock->positionOf(endTime) - 1e-6));
    picture.timePerStep = leader || endTime == 0 ? 0 : clock->pace();

    const Frame& frame = results.landscape->frame;
    for (int at = 0; at < std::ssize(runs); ++at) {
      const Outcome& outcome = *outcomes[at];
      const auto ownClock = outcome.continuous ? clock : nullptr;
      picture.overlays.push_back(runs_[at].layer.get({outcomes[at], ownClock, frame.box, frame.heights}, [&] {
        Marks marks =
            outcome.legend.failed ? Marks() : runMarks(**problem, frame, outcome.trajectory, ownClock.get(), at);
        marks.push_back(startMark(**problem, toVec(runs[at].from), at));
        return marks;
      }));
    }
  }

  Memo<std::string, Formula> formula_;
  Memo<std::pair<std::string, ParameterValues>, std::shared_ptr<const Objective>> objective_;
  Memo<std::tuple<Problem, Box, Detail>, Survey> survey_;
  Memo<std::pair<Problem, std::vector<double>>, Marks> probe_;
  Memo<std::pair<Shared, double>, Clock> clock_;
  std::vector<RunParts> runs_;
  std::map<std::string, Memo<std::tuple<Problem, std::vector<double>, double>, Drawing>> layers_;
};

Workbench::Workbench() : parts_(std::make_unique<Parts>()) {}
Workbench::~Workbench() = default;

Results Workbench::study(const Scene& scene, const Detail& detail, Effort effort, const std::stop_token& stop) {
  Results results{.scene = scene};
  try {
    parts_->fill(results, detail, effort, stop);
  } catch (const InputError& error) {
    results = {.scene = scene, .error = error, .parameters = results.parameters};
  }
  return results;
}

}  // namespace crease
