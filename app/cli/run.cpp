#include <fmt/format.h>

#include <ostream>

#include <numeric>
#include "app/cli/report.h"
#include "app/cli/task.h"
#include "engine/basics/pending_file.h"
#include "engine/basics/text.h"
#include "engine/dynamics/method.h"
#include "engine/layers/shown_run.h"
#include "engine/lesson/inspection.h"
#include "engine/study/layer_bench.h"
#include "engine/study/results.h"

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
  report.update(jsonOf(run.facts, dimension));
  if (!continuous && !run.calls.empty()) report["oracle_calls"] = run.calls.back();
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
  if (!run.unique) printRow("not unique", "Other solutions exist.");
  printFacts(run.facts, dimension);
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

/// What the layers named on the command line say of the run, with the probe at its end unless one was given.
Facts layerFacts(const Options& options, Scene scene, const Method& method, RunRequest request, const Trajectory& run) {
  if (!options.at) scene.probe = coordinatesOf(run.points.back(), maxDimension);
  request.settings = settingsOf(method, request);
  ShownRun shown{0, &method, request, {std::shared_ptr<void>(), &run}, run.times};
  if (!method.continuous) std::iota(shown.positions.begin(), shown.positions.end(), 0.0);
  Budget budget;
  LayerQuery query = queryOf(scene, *request.problem, budget);
  query.runs = {std::make_shared<const ShownRun>(std::move(shown))};
  std::vector<Inquiry> inquiries = inquiriesAbout(scene, query);
  std::erase_if(inquiries,
                [&](const Inquiry& inquiry) { return std::ranges::count(options.layers, inquiry.name) == 0; });
  return answer(inquiries, query);
}

}  // namespace

void runCommand(const Options& options) {
  const Task task = taskOf(options);
  const Run& wanted = task.scene.runs[task.run];
  const Method& method = findMethod(wanted.method);
  if (!options.output.empty()) outputFormat(options.output, {".csv"});
  pointingInto(task.scene.problem.formula, [&] {
    const Compiled compiled = compileTask(task, wanted.from);
    const int dimension = compiled.problem->dimension;
    const RunRequest request = requestOf(wanted, compiled.problem, task.scene.region(dimension));
    Trajectory run;
    const double seconds = timed(options, [&] {
      Budget budget(runOperations);
      run = runMethod(method, request, budget);
    });
    if (!options.layers.empty())
      std::ranges::move(layerFacts(options, task.scene, method, request, run), std::back_inserter(run.facts));
    if (!options.output.empty())
      PendingFile(options.output).write([&](std::ostream& stream) { writeCsv(run, dimension, stream); });
    const SettingValues settings = settingsOf(method, request);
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
