#include <fmt/format.h>

#include "app/cli/report.h"
#include "app/cli/task.h"
#include "engine/basics/limits.h"
#include "engine/basics/text.h"
#include "engine/calculus/envelope.h"
#include "views/export/field_files.h"

namespace crease::cli {
namespace {

Field gridOf(const Options& options, const Task& task, int dimension) {
  const int count = gridCount(options, 2, dimension);
  Field field{.box = boxOf(task, dimension), .withGradient = true};
  std::fill_n(field.counts.begin(), dimension, count);
  return field;
}

void printEnvelope(const EnvelopeReport& report, double lambda) {
  printRow("envelope", fmt::format("with lambda = {}{}", exactText(lambda),
                                   report.global ? "" : "; not every minimum was shown to be global"));
  if (report.unbounded > 0) printRow("unbounded", fmt::format("at {} points, written as NaN", report.unbounded));
}

}  // namespace

void sampleCommand(const Options& options) {
  const Task task = taskOf(options);
  const std::string format = outputFormat(options.output, {".vti", ".csv"});
  Compiled compiled;
  pointingInto(task.scene.problem.formula, [&] { compiled = compileTask(task); });
  const int dimension = compiled.problem->dimension;
  Field field = gridOf(options, task, dimension);

  const double lambda = task.scene.scales.at("lambda").value;
  EnvelopeReport envelope;
  const double seconds = timed(options, [&] {
    Budget unlimited;
    if (options.lambda) {
      envelope = sampleEnvelope(*compiled.problem, lambda, field, Rigour::Numbers, unlimited);
    } else {
      compiled.problem->whole->sample(field);
    }
  });
  PendingFile file(options.output);
  if (format == ".vti") {
    writeVti(field, dimension, file);
  } else {
    file.write([&](std::ostream& stream) { writeCsv(field, dimension, stream); });
  }

  const auto holes =
      std::ranges::count_if(field.values, [](double value) { return std::isnan(value); }) - envelope.unbounded;
  if (options.json) {
    Json json{{"formula", compiled.reading},
              {"seconds", seconds},
              {"file", options.output},
              {"points", field.size()},
              {"undefined", holes}};
    if (options.lambda)
      json["moreau"] = {{"lambda", lambda}, {"unbounded", envelope.unbounded}, {"global", envelope.global}};
    printJson(json);
    return;
  }
  printRow("f", compiled.reading);
  if (options.lambda) printEnvelope(envelope, lambda);
  printRow("points",
           holes > 0 ? fmt::format("{}, with f undefined at {}", field.size(), holes) : std::to_string(field.size()));
  printRow("wrote", options.output);
}

}  // namespace crease::cli
