#include "app/cli/options.h"

#include <CLI/CLI.hpp>

#include "engine/basics/errors.h"

namespace crease::cli {
namespace {

/// Unlike CLI11's own binding, this keeps an empty value, so that it is refused and not ignored.
void addText(CLI::App& command, const std::string& name, const std::string& shape, std::optional<std::string>& to,
             const std::string& help) {
  command.add_option_function<std::string>(
             name, [&to](const std::string& value) { to = value; }, help)
      ->type_name(shape);
}

void addList(CLI::App& command, const std::string& name, std::vector<std::string>& to, const std::string& help,
             const std::string& shape = "NAME=VALUE") {
  command.add_option(name, to, help)->type_name(shape)->allow_extra_args(false);
}

void addProblem(CLI::App& command, Options& options) {
  command.add_option("problem", options.subject, "A scene file, or the name of a lesson or an example")->type_name("");
  addText(command, "--page", "N", options.page, "The page of a lesson (1)");
  command.add_flag("--reveal", options.reveal, "Use the page's solution, and show its answer");
  addText(command, "-f,--formula", "FORMULA", options.formula, "The function, such as '|x| - y^2'");
  addText(command, "--minus", "FORMULA", options.minus, "The g of f - g: a split into two convex functions");
  addText(command, "--plus", "FORMULA", options.plus, "The r of f + r, which proximal methods keep whole");
  addList(command, "--subject-to", options.constraints, "A constraint, such as x^2+y^2<=1", "RELATION");
  addText(command, "--max-over", "VARIABLE", options.maxOver, "Makes it a min-max problem");
  addText(command, "--tilt", "POINT", options.tilt, "The v of f - <v, x>");
  addText(command, "--data", "FILE", options.data, "A CSV or TSV table for mean(...) and sum(...)");
  addList(command, "--column", options.columns, "A column of seeded samples, such as a=normal(0,1)", "NAME=FORMULA");
  addText(command, "--rows", "N", options.rows, "How many samples (100)");
  addList(command, "--param", options.parameters, "A parameter's value");
  addText(command, "--box", "BOX", options.box, "The region, such as -2:2,-2:2");
}

void addRun(CLI::App& command, Options& options) {
  addText(command, "--method", "NAME", options.method, "See 'crease list methods'");
  addText(command, "--from", "POINT", options.from, "The start, such as 1,0.5");
  addText(command, "--steps", "N", options.steps, "How many steps a method takes (100)");
  addText(command, "--time", "T", options.time, "How long the flow runs (5)");
  addList(command, "--set", options.settings, "A setting of the method, such as step=1/(k+1)");
  addText(command, "--rule", "TEXT", options.rule, "The update of the method custom, such as x = x - step*g");
  addText(command, "--seed", "S", options.seed, "The seed, for a method that draws random numbers");
}

void addProbe(CLI::App& command, Options& options) {
  addText(command, "--at", "POINT", options.at, "The probe, such as 1,0.5");
  addText(command, "--delta", "D", options.delta, "Add the Goldstein set of this radius");
  addText(command, "--lambda", "L", options.lambda, "Add the proximal map with this parameter");
  addText(command, "--epsilon", "E", options.epsilon, "The tolerance of approximate stationarity");
  addList(command, "--layer", options.layers, "See 'crease list layers'", "NAME");
  addList(command, "--option", options.options, "A setting of a layer");
}

void addEffort(CLI::App& command, Options& options) {
  command.add_option("--effort", options.effort, "Multiplies the budget of the search for critical points (1)")
      ->type_name("FACTOR");
}

void addPicture(CLI::App& command, Options& options) {
  addRun(command, options);
  addProbe(command, options);
  addText(command, "--beside", "FORMULA", options.beside, "Another function, shown side by side");
  addText(command, "--align", "NAME", options.align, "What races keep level: steps, calls or time");
  addText(command, "--slice", "AXIS", options.slice, "With three variables, the axis that the map cuts across (z)");
  addText(command, "--position", "P", options.position, "On the timeline, in steps (the end)");
  addText(command, "--view", "NAME", options.view, "graph, map, subgradients, charts or all");
  addText(command, "--theme", "NAME", options.theme, "light or dark");
}

void declare(CLI::App& program, Options& options) {
  const auto command = [&](const std::string& name, const std::string& help) -> CLI::App& {
    CLI::App& added = *program.add_subcommand(name, help);
    added.add_flag("--json", options.json, "Print one JSON object");
    added.add_option("--repeat", options.repeat, "Compute it so many times, and report the best time")->type_name("N");
    added.callback([&options, name] { options.command = name; });
    if (name != "list") addProblem(added, options);
    return added;
  };
  CLI::App& inspect = command("inspect", "The value and the subdifferentials at a point");
  addProbe(inspect, options);
  inspect.add_flag("--all", options.all, "Add what every layer knows");

  addEffort(command("critical", "The critical points in a box, and their kinds"), options);

  CLI::App& run = command("run", "One trajectory");
  addRun(run, options);
  addProbe(run, options);
  run.add_option("-o,--output", options.output, "Write every point to a .csv file")->type_name("FILE");

  CLI::App& basins = command("basins", "Where the starts of a grid end, and each limit's share");
  addRun(basins, options);
  addEffort(basins, options);
  basins.add_option("--grid", options.grid, "Cells along each axis, with a start at each centre (101)")->type_name("N");
  basins.add_option("-o,--output", options.output, "Write each start's end and limit to a .csv file")
      ->type_name("FILE");

  CLI::App& sample = command("sample", "Values and gradients on a grid");
  sample.add_option("--grid", options.grid, "Points along each axis, ends included (101)")->type_name("N");
  addText(sample, "--lambda", "L", options.lambda, "Sample the Moreau envelope with this parameter");
  sample.add_option("-o,--output", options.output, "A .vti or .csv file")->type_name("FILE")->required();

  CLI::App& render = command("render", "A still, a film, a web page or data");
  addPicture(render, options);
  addText(render, "--size", "WxH", options.size, "In pixels (1280x720)");
  addText(render, "--fps", "F", options.fps, "Frames a second (30)");
  addText(render, "--duration", "S", options.duration, "The film's length in seconds");
  addText(render, "--play", "WHAT", options.play, "What the timeline plays: steps, phases or none");
  addText(render, "--range", "A:B", options.range, "The steps that play");
  addText(render, "--sweep", "NAME=A:B", options.sweep, "Moves a parameter, delta, lambda, epsilon, tilt or probe");
  addText(render, "--orbit", "DEGREES", options.orbit, "Turns the camera");
  addText(render, "--slider", "NAME=A:B", options.slider, "Gives a web page a slider");
  render.add_flag("--series", options.series, "Numbered PNG frames, or a PDF page for each step");
  render.add_flag("--transparent", options.transparent, "Leaves the paper out of a PNG, SVG or PDF");
  render.add_flag("--progress", options.progress, "Print DONE/TOTAL lines on standard error");
  render
      .add_option("-o,--output", options.output,
                  "A .png, .svg, .pdf, .mp4, .webm, .gif, .html, .csv, .json, .vtp or .vti file")
      ->type_name("FILE")
      ->required();

  command("check", "Which of a lesson's tasks are done, and whether its claims hold");

  command("list", "What there is")
      .add_option("what", options.subject, "methods, functions, layers or lessons")
      ->type_name("")
      ->required();
}

}  // namespace

const std::vector<std::string>& commandNames() {
  static const std::vector<std::string> names{"inspect", "critical", "run",   "basins",
                                              "sample",  "render",   "check", "list"};
  return names;
}

std::optional<Options> parseOptions(int argc, char** argv) {
  Options options;
  CLI::App program(
      "Crease shows nonsmooth functions, their subgradients and their dynamics.\nWith no command it opens the window.",
      "crease");
  program.set_version_flag("--version", "Crease " CREASE_VERSION);
  program.require_subcommand(0, 1);
  addProblem(program, options);
  addPicture(program, options);
  program.add_option("--or-render", options.fallbackFilm, "With no display, render this film instead")
      ->type_name("FILE");
  program.add_flag("--json", options.json)->group("");
  declare(program, options);
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return {};
  } catch (const CLI::ParseError& error) {
    const CLI::App* command = program.get_subcommands().empty() ? &program : program.get_subcommands().front();
    std::vector<std::string> known;
    for (const CLI::Option* option : command->get_options()) known.push_back(option->get_name());
    std::string hint;
    for (const std::string& extra : command->remaining())
      hint += extra.starts_with("--") ? suggestion(extra, known) : "";
    if (command == &program && argc > 1) hint += suggestion(argv[1], commandNames());
    throw InputError(std::string(error.what()) + "." + hint + " See --help.");
  }
  return options;
}

}  // namespace crease::cli
