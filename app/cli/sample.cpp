#include <fmt/format.h>

#include "app/cli/field_files.h"
#include "app/cli/report.h"
#include "app/cli/task.h"
#include "engine/basics/limits.h"
#include "engine/basics/text.h"

namespace crease::cli {
namespace {

Field gridOf(const Options& options, const Task& task, int dimension) {
  const int count = parseCount(options.grid, "--grid", 2, limits::gridPoints);
  if (std::pow(count, dimension) > limits::gridPoints) {
    throw InputError(
        fmt::format("A grid of {}^{} points is past the limit of 2^24 = {}.", count, dimension, limits::gridPoints));
  }
  Field field{.box = boxOf(task, dimension), .withGradient = true};
  std::fill_n(field.counts.begin(), dimension, count);
  return field;
}

}  // namespace

void sampleCommand(const Options& options) {
  const Task task = taskOf(options);
  const std::string format = outputFormat(options.output, {".vti", ".csv"});
  Compiled compiled;
  pointingInto(task.scene.problem.formula, [&] { compiled = compileTask(task); });
  const int dimension = compiled.problem->dimension;
  Field field = gridOf(options, task, dimension);

  const double seconds = timed(options, [&] { compiled.problem->whole->sample(field); });
  PendingFile file(options.output);
  if (format == ".vti") {
    writeVti(field, dimension, file);
  } else {
    file.write([&](std::ostream& stream) { writeCsv(field, dimension, stream); });
  }

  const auto holes = std::ranges::count_if(field.values, [](double value) { return std::isnan(value); });
  if (options.json) {
    printJson({{"formula", compiled.reading},
               {"seconds", seconds},
               {"file", options.output},
               {"points", field.size()},
               {"undefined", holes}});
    return;
  }
  printRow("f", compiled.reading);
  printRow("points",
           holes > 0 ? fmt::format("{}, with f undefined at {}", field.size(), holes) : std::to_string(field.size()));
  printRow("wrote", options.output);
}

}  // namespace crease::cli
