#include "engine/swarm/basins.h"

#include <fmt/format.h>

#include <ostream>

#include "app/cli/report.h"
#include "app/cli/task.h"
#include "engine/basics/pending_file.h"
#include "engine/basics/text.h"
#include "engine/layers/query.h"
#include "engine/study/results.h"

namespace crease::cli {
namespace {

void writeCsv(std::span<const Vec> starts, const Basins& basins, int dimension, std::ostream& stream) {
  stream << std::string_view("x,y,z,").substr(0, 2 * dimension)
         << std::string_view("end x,end y,end z,").substr(0, 6 * dimension) << "limit\n";
  for (size_t at = 0; at < starts.size(); ++at) {
    const int fate = basins.fates[at];
    stream << fmt::format("{},{},{}\n", fmt::join(coordinatesOf(starts[at], dimension), ","),
                          fmt::join(coordinatesOf(basins.ends[at], dimension), ","),
                          fate >= 0                  ? std::to_string(fate + 1)
                          : fate == Basins::diverged ? "diverged"
                                                     : "undecided");
  }
}

}  // namespace

void basinsCommand(const Options& options) {
  const Task task = taskOf(options);
  const Run& wanted = task.scene.runs[task.run];
  if (!options.output.empty()) outputFormat(options.output, {".csv"});
  pointingInto(task.scene.problem.formula, [&] {
    const Compiled compiled = compileTask(task);
    const int dimension = compiled.problem->dimension;
    const Box box = boxOf(task, dimension);
    const std::vector<Vec> starts = cellCentres(box, gridCount(options, 1, dimension));
    RunRequest request = requestOf(wanted, compiled.problem, box);
    if (wanted.from.empty()) request.start = box.at(Vec::Constant(0.8));  // Automatic settings take their scale there.
    Basins basins;
    const double seconds = timed(options, [&] {
      Budget budget = searchBudget(options, *compiled.problem, probeOperations);
      basins = basinsOf(Flock(findMethod(wanted.method), request), *compiled.problem, box, starts, budget);
    });
    if (!options.output.empty())
      PendingFile(options.output).write([&](std::ostream& stream) { writeCsv(starts, basins, dimension, stream); });
    if (options.json) {
      Json report{{"formula", compiled.reading}, {"method", wanted.method}, {"seconds", seconds}};
      report.update(jsonOf(factsOf(basins), dimension));
      report["starts"] = starts.size();
      printJson(report);
      return;
    }
    const auto percent = [&](int fate) { return roundedText(100 * basins.shareOf(fate), 4) + "%"; };
    printRow("f", compiled.reading);
    printRow("starts", std::to_string(starts.size()));
    for (int at = 0; at < std::ssize(basins.limits); ++at)
      printRow(percent(at),
               pointText(coordinatesOf(basins.limits[at].point, dimension), 8) + ", " + basins.limits[at].kind);
    printRow(percent(Basins::diverged), "diverged");
    printRow(percent(Basins::undecided), "undecided: still on their way, or outside the domain");
  });
}

}  // namespace crease::cli
