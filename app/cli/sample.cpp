#include <fmt/format.h>

#include "app/cli/field_files.h"
#include "app/cli/problem.h"
#include "app/cli/report.h"
#include "engine/basics/limits.h"
#include "engine/basics/text.h"

namespace crease::cli {
namespace {

Field gridOf(const Options& options, const Problem& problem, int dimension) {
  if (problem.boxDimension > 0 && problem.boxDimension < dimension) {
    throw InputError(fmt::format("The box needs a range for each of the {} coordinates, and has {}.", dimension,
                                 problem.boxDimension));
  }
  const int count = parseCount(options.grid, "--grid", 2, limits::gridPoints);
  if (std::pow(count, dimension) > limits::gridPoints) {
    throw InputError(
        fmt::format("A grid of {}^{} points is past the limit of 2^24 = {}.", count, dimension, limits::gridPoints));
  }
  Field field{.withGradient = true};
  for (int axis = 0; axis < dimension; ++axis) {
    const int side = problem.boxDimension > 0 ? axis : 0;
    field.box.lo[axis] = problem.scene.box.lo[side];
    field.box.hi[axis] = problem.scene.box.hi[side];
    field.counts[axis] = count;
  }
  return field;
}

}  // namespace

void sampleCommand(const Options& options) {
  const Problem problem = problemOf(options);
  const std::string format = outputFormat(options.output, {".vti", ".csv"});
  Compiled compiled;
  pointingInto(problem.scene.formula, [&] { compiled = compileProblem(problem); });
  const int dimension = compiled.objective->dimension();
  Field field = gridOf(options, problem, dimension);

  const double seconds = timed(options, [&] { compiled.objective->sample(field); });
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
