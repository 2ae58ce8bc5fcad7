#include <fmt/format.h>

#include "app/cli/report.h"
#include "app/cli/task.h"
#include "app/commands.h"
#include "app/window/platform.h"

namespace crease::cli {
namespace {

int windowCommand(Options options) {
  const Task task = taskOf(options);
  // A scene that options have changed is no longer the one in its file.
  const bool asSaved = !task.file.empty() && task.scene == taskOf({.subject = options.subject}).scene;
  const bool course = options.subject.empty() && task.scene == taskOf({}).scene;
  if (hasDisplay()) return openWindow(task.scene, asSaved ? task.file : std::filesystem::path(), course);
  if (options.fallbackFilm.empty())
    throw std::runtime_error(
        "There is no display to open a window on. Under Wayland, install XWayland (the package xwayland). 'crease "
        "render' works without one.");
  fmt::print(stderr, "There is no display to open a window on, so the scene goes into a film instead.\n");
  options.output = options.fallbackFilm;
  renderCommand(options);
  return 0;
}

int dispatch(int argc, char** argv) {
  const std::map<std::string, void (*)(const Options&)> commands{
      {"inspect", inspectCommand}, {"critical", criticalCommand}, {"run", runCommand},     {"basins", basinsCommand},
      {"sample", sampleCommand},   {"render", renderCommand},     {"check", checkCommand}, {"list", listCommand}};
  const std::optional<Options> options = parseOptions(argc, argv);
  if (!options) return 0;
  if (options->command.empty()) return windowCommand(*options);
  commands.at(options->command)(*options);
  if (std::fflush(stdout) != 0) throw std::runtime_error("The output could not be written.");
  return 0;
}

}  // namespace
}  // namespace crease::cli

int main(int argc, char** argv) {
  crease::keepFreedMemory();
  try {
    return crease::cli::dispatch(argc, argv);
  } catch (const std::exception& error) {
    fmt::print(stderr, "crease: {}\n", error.what());
    return dynamic_cast<const crease::InputError*>(&error) != nullptr ? 2 : 1;
  }
}
