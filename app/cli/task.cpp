#include "app/cli/task.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/limits.h"
#include "engine/basics/read_file.h"
#include "engine/basics/text.h"
#include "engine/calculus/reading.h"
#include "engine/dynamics/method.h"
#include "engine/formula/table.h"
#include "engine/formula/tokens.h"
#include "engine/layers/optional_layers.h"
#include "engine/scene/gallery.h"
#include "engine/scene/lesson.h"
#include "engine/scene/scene_file.h"
#include "engine/study/adversary.h"

namespace crease::cli {
namespace {

Task namedTask(const Options& options) {
  if (options.subject.empty()) {
    if (options.formula) return {};
    if (options.command.empty() || options.command == "render") return {gallery().front().scene};
    throw InputError("Give a formula with -f, a scene file, or a name from 'crease list functions'.");
  }
  std::error_code ignored;
  if (std::filesystem::exists(options.subject, ignored)) return {loadScene(options.subject), options.subject};
  std::vector<std::string> names = commandNames();
  for (const LessonFile& lesson : lessonFiles()) {
    if (lesson.name == options.subject) return {sceneFromToml(lesson.text)};
    names.emplace_back(lesson.name);
  }
  for (const Example& example : gallery()) {
    if (example.name == options.subject) return {example.scene};
    names.push_back(example.name);
  }
  throw InputError(fmt::format("There is no command, scene file, lesson or example '{}'.{} A formula goes after -f.",
                               options.subject, suggestion(options.subject, names)));
}

void applyBox(const std::string& text, Task& task) {
  const std::vector<std::string> sides = split(text, ',');
  if (sides.size() > maxDimension) throw InputError("--box has at most 3 ranges, as in -2:2,-2:2,-2:2.");
  task.boxDimension = static_cast<int>(sides.size());
  for (int axis = 0; axis < task.boxDimension; ++axis) {
    const std::vector<std::string> ends = split(sides[axis], ':');
    if (ends.size() != 2)
      throw InputError(fmt::format("--box takes ranges such as -2:2,-2:2, and '{}' is not one.", sides[axis]));
    task.scene.box.lo[axis] = parseNumber(ends[0], "--box");
    task.scene.box.hi[axis] = parseNumber(ends[1], "--box");
  }
  checkBox(task.scene.box, task.boxDimension);
}

/// The options are about the scene's first run of the method, or else a new one from where its first run starts.
void applyRun(const Options& options, Task& task) {
  std::vector<Run>& runs = task.scene.runs;
  const int seed = options.seed ? parseCount(*options.seed, "--seed", 0) : Run().seed;
  for (Run& run : runs) run.seed = options.seed ? seed : run.seed;
  const bool mentioned =
      options.method || options.from || options.steps || options.time || !options.settings.empty() || options.rule;
  const bool manyStarts = options.command == "basins";
  if (!mentioned && options.command != "run" && !manyStarts) return;
  const std::optional<std::string> named = options.rule && !options.method ? "custom" : options.method;
  const auto fits = [&](const Run& run) {
    if (named) return run.method == *named;
    return findMethod(run.method).continuous ? !options.steps && options.settings.empty() : !options.time;
  };
  task.run = std::ranges::find_if(runs, fits) - runs.begin();
  if (task.run == runs.size()) {
    runs.push_back({named.value_or(options.time ? "flow" : "subgradient"),
                    runs.empty() ? std::vector<double>() : runs.front().from});
    runs.back().seed = seed;
  }
  Run& run = runs[task.run];
  const Method& method = findMethod(run.method);
  if (options.from) run.from = parsePoint(*options.from, "--from");
  if (run.from.empty() && !manyStarts) throw InputError("Give the start with --from, as in --from 1,0.5.");
  if (method.continuous ? options.steps.has_value() : options.time.has_value()) {
    throw InputError(fmt::format("The method {} takes {}.", method.name,
                                 method.continuous ? "--time, not --steps" : "--steps, not --time"));
  }
  if (options.steps) run.steps = parseCount(*options.steps, "--steps", 0, limits::steps);
  if (options.time) run.time = parseNumber(*options.time, "--time");
  for (const std::string& setting : options.settings) {
    const auto [name, value] = parseAssignment(setting, "--set");
    run.settings[name] = value;
  }
  if (options.rule) run.settings["rule"] = *options.rule;
  completeSettings(method.settings, run.settings);
}

void applyParameters(const Options& options, Scene& scene) {
  if (options.parameters.empty()) return;
  std::vector<std::string> known;
  pointingInto(scene.problem.formula, [&] { known = Reading(scene.problem).parameters(); });
  std::string others = scene.beside;
  for (const Run& run : scene.runs) {
    for (const auto& setting : run.settings) others += " " + setting.second;
  }
  for (const auto& option : scene.options) others += " " + option.second;
  for (const std::string& parameter : options.parameters) {
    auto [name, text] = parseAssignment(parameter, "--param");
    if (others.find(name) != std::string::npos) known.push_back(greekLetter(name));
    if (std::ranges::count(known, name) == 0) name = greekLetter(name);
    const double value = parseNumber(text, "--param " + name);
    scene.parameters.try_emplace(choice(name, "parameter", known), Slider::around(value)).first->second.set(value);
  }
}

void applyPage(const Options& options, Scene& scene) {
  if (!scene.lesson && (options.page || options.reveal)) throw InputError("Only a lesson has pages and answers.");
  if (options.page) {
    const int count = static_cast<int>(scene.lesson->pages.size());
    scene = openPage(*scene.lesson, parseCount(*options.page, "--page", 1, count) - 1);
  }
  if (!options.reveal) return;
  if (const auto& solution = scene.lesson->pages[scene.page].solution) scene = withSetup(scene, *solution);
}

void applyProblem(const Options& options, Scene& scene) {
  Statement& problem = scene.problem;
  if (options.formula) {
    problem.formula = *options.formula;
    scene.title.clear();
  }
  problem.minus = options.minus.value_or(problem.minus);
  problem.plus = options.plus.value_or(problem.plus);
  problem.maxOver = options.maxOver.value_or(problem.maxOver);
  scene.beside = options.beside.value_or(scene.beside);
  if (!options.constraints.empty()) problem.subjectTo = options.constraints;
  if (options.data || !options.columns.empty()) problem.data = {};
  if (options.data) problem.data.table = readText(*options.data);
  if (options.data && problem.data.table.empty()) throw InputError(fmt::format("'{}' is empty.", *options.data));
  for (const std::string& column : options.columns) problem.data.columns.push_back(parseAssignment(column, "--column"));
  if (options.rows) problem.data.rows = parseCount(*options.rows, "--rows", 1, mostRows);
  if (options.tilt) problem.tilt = parsePoint(*options.tilt, "--tilt");
}

void applyLayers(const Options& options, Scene& scene) {
  for (const std::string& name : options.layers) scene.layers.insert(findLayer(name).name);
  for (const auto& [scale, layer, typed] :
       {std::tuple("delta", "goldstein", options.delta), std::tuple("lambda", "prox", options.lambda),
        std::tuple("epsilon", "", options.epsilon)}) {
    if (!typed) continue;
    const double value = parseNumber(*typed, fmt::format("--{}", scale));
    if (value < 0) throw InputError(fmt::format("--{} cannot be negative.", scale));
    scene.scales[scale].set(value);
    const auto usesIt = [&, name = scale](const std::string& on) {
      return std::ranges::count(findLayer(on).scales, name) > 0;
    };
    if (*layer != 0 && (options.command == "inspect" || std::ranges::none_of(options.layers, usesIt)))
      scene.layers.insert(layer);
  }
  for (const std::string& option : options.options) {
    const auto [name, value] = parseAssignment(option, "--option");
    scene.options[name] = value;
  }
  completeSettings(layerOptions(), scene.options);
}

/// With no box given, the usual one grows to hold the points that were.
void frame(Task& task) {
  double reach = largest(toVec(task.scene.probe));
  for (const Run& run : task.scene.runs) reach = std::max(reach, largest(toVec(run.from)));
  if (reach > 1.9) task.scene.box = Box().grown(std::ceil(1.2 * reach) * Vec::Ones());
}

}  // namespace

std::string choice(const std::string& name, std::string_view what, const std::vector<std::string>& known) {
  if (std::ranges::count(known, name) == 0) throw InputError(unknownName(what, name, known));
  return name;
}

Task taskOf(const Options& options) {
  Task task = namedTask(options);
  Scene& scene = task.scene;
  applyPage(options, scene);
  applyProblem(options, scene);
  if (options.box) applyBox(*options.box, task);
  if (options.at) {
    scene.probe = parsePoint(*options.at, "--at");
  } else if (options.subject.empty() && options.box && !scene.box.contains(Vec::Zero())) {
    scene.probe = coordinatesOf(scene.box.centre(), task.boxDimension);
  }
  if (options.view) scene.view = choice(*options.view, "view", viewNames());
  if (options.theme) scene.theme = choice(*options.theme, "theme", themeNames());
  if (options.align) scene.align = choice(*options.align, "alignment", alignNames());
  if (options.slice) scene.sliceAxis = choice(*options.slice, "axis", {"x", "y", "z"}).front() - 'x';
  if (options.position) scene.position = parseNumber(*options.position, "--position");
  applyLayers(options, scene);
  applyRun(options, task);
  applyParameters(options, scene);
  if (!options.box && scene.box == Scene().box && task.file.empty() && options.formula) frame(task);
  // A box or a point that is given decides the number of variables, whatever the scene said.
  const int given = std::max({task.boxDimension, options.at ? static_cast<int>(scene.probe.size()) : 0,
                              options.from ? static_cast<int>(scene.runs[task.run].from.size()) : 0});
  if (given > 0) scene.problem.variables = given;
  return task;
}

Compiled compileTask(const Task& task, const std::vector<double>& point) {
  Statement statement = statementOf(task.scene);
  const int given = static_cast<int>(point.size());
  statement.variables = std::max(statement.variables, given);
  const Reading reading(statement);
  const int dimension = reading.dimension();
  for (const std::string& remark : reading.remarks()) fmt::print(stderr, "crease: {}\n", remark);
  Compiled compiled{reading.plainText(), std::make_shared<Problem>(reading.compile(task.scene.parameterValues()))};
  if (given > 0 && given < dimension) {
    throw InputError(fmt::format("The point {} has {} coordinate{}, but the problem has {} variables.",
                                 pointText(point, 10), given, given == 1 ? "" : "s", dimension));
  }
  return compiled;
}

Box boxOf(const Task& task, int dimension) {
  if (task.boxDimension > 0 && task.boxDimension < dimension) {
    throw InputError(
        fmt::format("The box needs a range for each of the {} coordinates, and has {}.", dimension, task.boxDimension));
  }
  return task.scene.region(dimension);
}

int gridCount(const Options& options, int least, int dimension) {
  const int count = parseCount(options.grid, "--grid", least, limits::gridPoints);
  if (std::pow(count, dimension) > limits::gridPoints) {
    throw InputError(
        fmt::format("A grid of {}^{} points is past the limit of 2^24 = {}.", count, dimension, limits::gridPoints));
  }
  return count;
}

void pointingInto(const std::string& formula, const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    throw InputError(pointedMessage(error, formula));
  }
}

}  // namespace crease::cli
