#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include "app/cli/report.h"
#include "app/cli/task.h"
#include "app/commands.h"
#include "engine/basics/limits.h"
#include "engine/basics/text.h"
#include "engine/dynamics/method.h"
#include "engine/study/results.h"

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
  wanted.series = options.series;
  wanted.transparent = options.transparent;
  wanted.revealed = options.reveal;
  if (options.play) wanted.play = choice(*options.play, "thing to play", {"steps", "phases", "none"});
  wanted.range = options.range;
  wanted.sweep = options.sweep;
  wanted.slider = options.slider;
  if (options.orbit) wanted.orbit = parseNumber(*options.orbit, "--orbit");
  if (options.progress) {
    wanted.progress = [](int done, int total) { fmt::print(stderr, "{}/{}\n", done, total); };
  } else if (isatty(STDERR_FILENO) != 0) {
    wanted.progress = [start = std::chrono::steady_clock::now()](int done, int total) {
      const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
      fmt::print(stderr, "\rFrame {} of {}{}{}\033[K", done, total, timeLeft(done, total, spent.count()),
                 done == total ? "\r" : "");
    };
  }
  return wanted;
}

/// The window shows in its legend why a run cannot start. A command that asks for such a run is refused.
void checkRun(const Task& task) {
  const Run& run = task.scene.runs[task.run];
  const Compiled compiled = compileTask(task, run.from);
  Budget nothing(0);
  runMethod(findMethod(run.method), requestOf(run, compiled.problem, task.scene.region(compiled.problem->dimension)),
            nothing);
}

}  // namespace

void renderCommand(const Options& options) {
  const Task task = taskOf(options);
  const RenderOptions wanted = renderOptionsOf(options);
  pointingInto(task.scene.problem.formula, [&] {
    const Compiled compiled = compileTask(task, options.at ? task.scene.probe : std::vector<double>());
    if (options.method || options.from || options.time || !options.settings.empty()) checkRun(task);
    const Rendered done = render(task.scene, wanted);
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
