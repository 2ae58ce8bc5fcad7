// Times the commands as whole processes, and how they grow with their input.
#include <QCoreApplication>
#include <QTemporaryDir>

#include "engine/dynamics/method.h"
#include "engine/scene/scene_file.h"
#include "tests/app/files.h"
#include "tests/app/program.h"
#include "tests/benchmarks/timing.h"

namespace crease {
namespace {

/// The best of up to three runs, or nothing if the command is refused.
std::optional<double> secondsFor(const Scene& scene, const QString& command) {
  const QTemporaryDir folder;
  writeFile(folder.filePath("a.crease"), QByteArray::fromStdString(toToml(scene)));
  double best = infinity;
  for (int run = 0; run == 0 || (run < 3 && best < 0.3); ++run) {
    QElapsedTimer timer;
    timer.start();
    if (runCrease(folder.path(), command.split(' ') << "a.crease").status != 0) return {};
    best = std::min(best, milliseconds(timer) / 1e3);
  }
  return best;
}

void timeCommands() {
  QStringList commands{"inspect",
                       "inspect --delta 0.3",
                       "inspect --lambda 0.2",
                       "critical",
                       "basins --grid 16",
                       "sample --grid 64 -o a.vti",
                       "sample --grid 3 --lambda 0.2 -o a.vti"};
  for (const char* still : {"png", "svg", "pdf", "vtp"}) commands << QString("render -o a.") + still;
  for (const char* film : {"mp4", "webm", "gif", "html"}) commands << QString("render --duration 1 -o a.") + film;
  for (const Method& method : methods())
    commands << QString("run --method %1 %2").arg(method.name.c_str(), method.continuous ? "--time 0.5" : "--steps 3");
  printProblemHeading("Seconds");
  for (const QString& command : commands) {
    printProblemRow("`" + command.toStdString() + "`", [&](const NamedScene& problem) {
      const std::optional<double> seconds = secondsFor(problem.scene, command);
      return seconds ? fmt::format("{:.2f}", *seconds) : "refused";
    });
  }
}

/// `command` has %1 where a size goes. Without one, it is the rows of a table that grow.
void timeGrowth(const std::string& what, const QString& command, int size) {
  printRow(fmt::format("{}: `{}`", what, QString(command).replace("%1", "N").toStdString()), [&] {
    const auto seconds = [&](int count) {
      return (command.contains("%1") ? secondsFor(sceneOf(fiveTerms), command.arg(count))
                                     : secondsFor(tableScene(count), command))
          .value_or(undefined);
    };
    const double small = seconds(size);
    const double large = seconds(10 * size);
    return fmt::format("{} | {:.2f} | {:.2f} | {:.1f}", size, small, large, large / small);
  });
}

void timeGrowth() {
  printHeading("Ten times the", {"N", "Seconds for N", "for 10 N", "Ratio (goal 12)"});
  for (const char* command : {"inspect", "inspect --at 0.5,1", "inspect --lambda 0.2", "run",
                              "run --method stochastic --steps 10000", "sample --grid 64 -o a.vti", "render -o a.png"})
    timeGrowth("rows", command, 10'000);
  for (const char* command : {"critical", "basins --grid 16", "run --method flow", "run --method prox-point --steps 30",
                              "run --method goldstein --steps 3", "inspect --layer line"})
    timeGrowth("rows", command, 1000);
  for (const char* command : {"run --steps %1", "run --steps %1 -o a.csv", "render --steps %1 -o a.png"})
    timeGrowth("steps", command, 1'000'000);
  timeGrowth("steps", "basins --grid 64 --steps %1", 10'000);
  for (const char* film : {"mp4", "gif", "html"})
    timeGrowth("frames", QString("render --size 640x360 --fps 20 --duration %1 -o a.") + film, 3);
}

}  // namespace
}  // namespace crease

int main(int argc, char** argv) {
  const QCoreApplication application(argc, argv);
  crease::timeCommands();
  crease::timeGrowth();
}
