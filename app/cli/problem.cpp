#include "app/cli/problem.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/limits.h"
#include "engine/basics/text.h"
#include "engine/calculus/formula_objective.h"
#include "engine/dynamics/method.h"
#include "engine/formula/tokens.h"
#include "engine/layers/optional_layers.h"
#include "engine/scene/gallery.h"
#include "engine/scene/scene_file.h"

namespace crease::cli {
namespace {

Problem namedProblem(const Options& options) {
  if (options.subject.empty()) {
    if (options.formula) return {};
    if (options.command.empty() || options.command == "render") return {gallery().front().scene, {}, 2};
    throw InputError("Give a formula with -f, a scene file, or a name from 'crease list functions'.");
  }
  std::error_code ignored;
  if (std::filesystem::exists(options.subject, ignored)) return {loadScene(options.subject), options.subject, 2};
  std::vector<std::string> names{"inspect", "run", "sample", "render", "list"};
  for (const Example& example : gallery()) {
    if (example.name == options.subject) return {example.scene, {}, 2};
    names.push_back(example.name);
  }
  throw InputError(fmt::format("There is no command, scene file or gallery entry '{}'.{} A formula goes after -f.",
                               options.subject, suggestion(options.subject, names)));
}

std::pair<std::string, std::string> assignment(const std::string& text, std::string_view option) {
  const std::vector<std::string> parts = split(text, '=');
  if (parts.size() != 2 || parts[0].empty())
    throw InputError(fmt::format("{} takes NAME=VALUE, not '{}'.", option, text));
  return {parts[0], parts[1]};
}

std::string choice(const std::string& name, std::string_view what, const std::vector<std::string>& known) {
  if (std::ranges::count(known, name) == 0) throw InputError(unknownName(what, name, known));
  return name;
}

void applyBox(const std::string& text, Problem& problem) {
  const std::vector<std::string> sides = split(text, ',');
  if (sides.size() > maxDimension) throw InputError("--box has at most 3 ranges, as in -2:2,-2:2,-2:2.");
  problem.boxDimension = static_cast<int>(sides.size());
  for (int axis = 0; axis < problem.boxDimension; ++axis) {
    const std::vector<std::string> ends = split(sides[axis], ':');
    if (ends.size() != 2)
      throw InputError(fmt::format("--box takes ranges such as -2:2,-2:2, and '{}' is not one.", sides[axis]));
    problem.scene.box.lo[axis] = parseNumber(ends[0], "--box");
    problem.scene.box.hi[axis] = parseNumber(ends[1], "--box");
  }
  checkBox(problem.scene.box, problem.boxDimension);
}

/// The options are about the scene's first run of the method, or else a new one from where its first run starts.
void applyRun(const Options& options, Problem& problem) {
  std::vector<Run>& runs = problem.scene.runs;
  if (options.seed) parseCount(*options.seed, "--seed", 0, std::numeric_limits<int>::max());
  const bool mentioned = options.method || options.from || options.steps || options.time || !options.settings.empty();
  if (!mentioned && options.command != "run") return;
  const auto fits = [&](const Run& run) {
    if (options.method) return run.method == *options.method;
    return findMethod(run.method).continuous ? !options.steps && options.settings.empty() : !options.time;
  };
  problem.run = std::ranges::find_if(runs, fits) - runs.begin();
  if (problem.run == runs.size()) {
    runs.push_back({options.method.value_or(options.time ? "flow" : "subgradient"),
                    runs.empty() ? std::vector<double>() : runs.front().from});
  }
  Run& run = runs[problem.run];
  const Method& method = findMethod(run.method);
  if (options.from) run.from = parsePoint(*options.from, "--from");
  if (run.from.empty()) throw InputError("Give the start with --from, as in --from 1,0.5.");
  if (method.continuous ? options.steps.has_value() : options.time.has_value()) {
    throw InputError(fmt::format("The method {} takes {}.", method.name,
                                 method.continuous ? "--time, not --steps" : "--steps, not --time"));
  }
  if (options.steps) run.steps = parseCount(*options.steps, "--steps", 0, limits::steps);
  if (options.time) run.time = parseNumber(*options.time, "--time");
  for (const std::string& setting : options.settings) {
    const auto [name, value] = assignment(setting, "--set");
    run.settings[name] = value;
  }
  completeSettings(method.settings, run.settings);
}

void applyParameters(const Options& options, Scene& scene) {
  if (options.parameters.empty()) return;
  std::vector<std::string> known;
  const auto learn = [&](const Formula& formula) {
    for (const Parameter& parameter : formula.parameters) known.push_back(parameter.name);
  };
  pointingInto(scene.formula, [&] { learn(parseFormula(scene.formula)); });
  for (const Run& run : scene.runs) {
    for (const auto& setting : run.settings)
      pointingInto(setting.second, [&] { learn(parseSchedule(setting.second)); });
  }
  for (const std::string& parameter : options.parameters) {
    auto [name, text] = assignment(parameter, "--param");
    if (std::ranges::count(known, name) == 0) name = greekLetter(name);
    const double value = parseNumber(text, "--param " + name);
    scene.parameters.try_emplace(choice(name, "parameter", known), Slider::around(value)).first->second.set(value);
  }
}

/// With no box given, the usual one grows to hold the points that were.
void frame(Problem& problem) {
  double reach = largest(toVec(problem.scene.probe));
  for (const Run& run : problem.scene.runs) reach = std::max(reach, largest(toVec(run.from)));
  if (reach > 1.9) problem.scene.box = Box().grown(std::ceil(1.2 * reach) * Vec(1, 1, 0));
}

}  // namespace

Problem problemOf(const Options& options) {
  Problem problem = namedProblem(options);
  Scene& scene = problem.scene;
  if (options.formula) {
    scene.formula = *options.formula;
    scene.title.clear();
  }
  if (options.box) applyBox(*options.box, problem);
  if (options.at) {
    scene.probe = parsePoint(*options.at, "--at");
  } else if (options.subject.empty() && options.box && !scene.box.contains(Vec::Zero())) {
    scene.probe = coordinatesOf(scene.box.centre(), 2);
  }
  if (options.view) scene.view = choice(*options.view, "view", viewNames());
  if (options.theme) scene.theme = choice(*options.theme, "theme", themeNames());
  for (const std::string& name : options.layers) scene.layers.insert(findLayer(name).name);
  for (const auto& [layer, typed] :
       {std::pair(&findLayer("goldstein"), options.delta), std::pair(&findLayer("prox"), options.lambda)}) {
    if (!typed) continue;
    const double value = parseNumber(*typed, "--" + layer->scale);
    if (value < 0) throw InputError(fmt::format("--{} cannot be negative.", layer->scale));
    scene.layers.insert(layer->name);
    scene.scales[layer->scale].set(value);
  }
  applyRun(options, problem);
  applyParameters(options, scene);
  if (problem.boxDimension == 0) frame(problem);
  if (!options.box && options.command != "sample") problem.boxDimension = 0;
  return problem;
}

Compiled compileProblem(const Problem& problem, const std::vector<double>& point) {
  const Formula formula = parseFormula(problem.scene.formula);
  const int given = static_cast<int>(point.size());
  const int dimension = std::max({1, formula.dimension, problem.boxDimension, given});
  Compiled compiled{plainText(formula), compile(formula, problem.scene.parameterValues(), dimension)};
  if (given > 0 && given < dimension) {
    throw InputError(fmt::format("The point {} has {} coordinate{}, but the problem has {} variables.",
                                 pointText(point, 10), given, given == 1 ? "" : "s", dimension));
  }
  return compiled;
}

void pointingInto(const std::string& formula, const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    throw InputError(pointedMessage(error, formula));
  }
}

int parseCount(const std::string& text, std::string_view what, int least, int most) {
  const double number = parseNumber(text, what);
  if (number > most) throw InputError(fmt::format("{} {} is past the limit of {}.", what, text, most));
  if (number < least || number != std::floor(number))
    throw InputError(fmt::format("{} must be a whole number, at least {}.", what, least));
  return static_cast<int>(number);
}

}  // namespace crease::cli
