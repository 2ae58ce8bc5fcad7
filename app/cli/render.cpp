#include <fmt/format.h>
#include <unistd.h>

#include "app/cli/problem.h"
#include "app/cli/report.h"
#include "app/commands.h"
#include "engine/basics/limits.h"
#include "engine/basics/text.h"
#include "engine/dynamics/method.h"

namespace crease::cli {
namespace {

RenderOptions renderOptionsOf(const Options& options) {
  RenderOptions wanted{.output = options.output};
  if (options.size) {
    const std::vector<std::string> sides = split(lowerCase(*options.size), 'x');
    if (sides.size() != 2)
      throw InputError(fmt::format("--size takes a width and a height, as in 1280x720, not '{}'.", *options.size));
    wanted.width = parseCount(sides[0], "--size", 1, limits::pixelsPerSide);
    wanted.height = parseCount(sides[1], "--size", 1, limits::pixelsPerSide);
  }
  if (options.fps) wanted.fps = parseNumber(*options.fps, "--fps");
  if (options.duration) wanted.duration = parseNumber(*options.duration, "--duration");
  if (options.progress) {
    wanted.progress = [](int done, int total) { fmt::print(stderr, "{}/{}\n", done, total); };
  } else if (isatty(STDERR_FILENO) != 0) {
    wanted.progress = [](int done, int total) {
      fmt::print(stderr, "\rFrame {} of {}{}", done, total, done == total ? "\r\033[K" : "");
    };
  }
  return wanted;
}

/// The window shows in its legend why a run cannot start. A command that asks for such a run is refused.
void checkRun(const Problem& problem) {
  const Run& run = problem.scene.runs[problem.run];
  const Compiled compiled = compileProblem(problem, run.from);
  Budget nothing(0);
  runMethod(findMethod(run.method),
            {*compiled.objective, problem.scene.parameterValues(), toVec(run.from), run.steps, run.time, run.settings},
            nothing);
}

}  // namespace

void renderCommand(const Options& options) {
  const Problem problem = problemOf(options);
  const RenderOptions wanted = renderOptionsOf(options);
  if (problem.boxDimension > 2) throw InputError("Pictures are of two variables, and this box has three ranges.");
  pointingInto(problem.scene.formula, [&] {
    const Compiled compiled = compileProblem(problem, options.at ? problem.scene.probe : std::vector<double>());
    if (options.method || options.from || options.time || !options.settings.empty()) checkRun(problem);
    const Rendered done = render(problem.scene, wanted);
    if (options.json) {
      printJson({{"formula", compiled.reading},
                 {"seconds", done.seconds},
                 {"file", options.output},
                 {"width", done.width},
                 {"height", done.height},
                 {"frames", done.frames},
                 {"triangles", done.triangles}});
      return;
    }
    printRow("f", compiled.reading);
    printRow("wrote", fmt::format("{} ({}x{}, {} frame{})", options.output, done.width, done.height, done.frames,
                                  done.frames == 1 ? "" : "s"));
  });
}

}  // namespace crease::cli
