#include <fmt/format.h>

#include <ostream>

#include "app/cli/problem.h"
#include "app/cli/report.h"
#include "engine/basics/pending_file.h"
#include "engine/basics/text.h"
#include "engine/dynamics/method.h"

namespace crease::cli {
namespace {

/// The table shows so many rows from each end.
constexpr size_t rowsAtEachEnd = 12;

void writeCsv(const Trajectory& run, int dimension, std::ostream& stream) {
  stream << "k,time," << std::string_view("x,y,z,").substr(0, 2 * dimension) << "f\n";
  for (size_t at = 0; at < run.points.size(); ++at) {
    stream << fmt::format("{},{},{},{}\n", at, run.times[at], fmt::join(coordinatesOf(run.points[at], dimension), ","),
                          run.values[at]);
  }
}

void printNumbers(const std::vector<double>& numbers) {
  fmt::print("[");
  for (size_t at = 0; at < numbers.size(); ++at)
    fmt::print("{}{}", at > 0 ? "," : "", std::isfinite(numbers[at]) ? exactText(numbers[at]) : "null");
  fmt::print("]");
}

void printAsJson(Json report, const Trajectory& run, bool continuous, int dimension) {
  report["status"] = nameOf(run.status);
  if (!run.note.empty()) report["note"] = run.note;
  report["unique"] = run.unique;
  report["certified"] = run.certified;
  if (continuous) {
    report["events"] = Json::array();
    for (const Event& event : run.events) {
      report["events"].push_back(
          {{"kind", nameOf(event.kind)}, {"time", event.time}, {"point", jsonOf(event.point, dimension)}});
    }
  }
  const auto printPoints = [&] {
    for (size_t at = 0; at < run.points.size(); ++at) {
      fmt::print("{}", at > 0 ? ',' : '[');
      printNumbers(coordinatesOf(run.points[at], dimension));
    }
    fmt::print("]");
  };
  printJson(report, {{"points", printPoints}, {"values", [&] { printNumbers(run.values); }}, {"times", [&] {
                                                                                                printNumbers(run.times);
                                                                                              }}});
}

void printTable(const Trajectory& run, int dimension) {
  const auto text = [dimension](const Vec& point) { return pointText(coordinatesOf(point, dimension), 10); };
  printRow("status", fmt::format("{}{}{}", nameOf(run.status), run.note.empty() ? "" : ": ", run.note));
  if (!run.unique)
    printRow("not unique", "Other solutions exist. This one descends most, and breaks ties lexicographically.");
  for (const Event& event : run.events)
    printRow(nameOf(event.kind), fmt::format("at t = {}, {}", roundedText(event.time, 10), text(event.point)));
  fmt::print("\n{:>8}  {:<17}{:<18}point\n", "k", "time", "f");
  for (size_t at = 0; at < run.points.size(); ++at) {
    if (at == rowsAtEachEnd && run.points.size() > 3 * rowsAtEachEnd) {
      fmt::print("{:>8}  (-o FILE.csv or --json gives every row)\n", "...");
      at = run.points.size() - rowsAtEachEnd;
    }
    fmt::print("{:>8}  {:<17}{:<18}{}\n", at, roundedText(run.times[at], 10), roundedText(run.values[at], 10),
               text(run.points[at]));
  }
}

}  // namespace

void runCommand(const Options& options) {
  const Problem problem = problemOf(options);
  const Run& wanted = problem.scene.runs[problem.run];
  const Method& method = findMethod(wanted.method);
  if (!options.output.empty()) outputFormat(options.output, {".csv"});
  pointingInto(problem.scene.formula, [&] {
    const Compiled compiled = compileProblem(problem, wanted.from);
    const int dimension = compiled.objective->dimension();
    const ParameterValues parameters = problem.scene.parameterValues();
    Trajectory run;
    const double seconds = timed(options, [&] {
      Budget budget(runOperations);
      run = runMethod(method,
                      {*compiled.objective, parameters, toVec(wanted.from), wanted.steps, wanted.time, wanted.settings},
                      budget);
    });
    if (!options.output.empty())
      PendingFile(options.output).write([&](std::ostream& stream) { writeCsv(run, dimension, stream); });
    const SettingValues settings = completeSettings(method.settings, wanted.settings);
    if (options.json) {
      printAsJson(
          {{"formula", compiled.reading}, {"method", method.name}, {"settings", settings}, {"seconds", seconds}}, run,
          method.continuous, dimension);
      return;
    }
    printRow("f", compiled.reading);
    printRow("method", method.name);
    for (const auto& [name, value] : settings) printRow(name, value);
    printTable(run, dimension);
  });
}

}  // namespace crease::cli
