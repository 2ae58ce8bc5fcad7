#include "engine/geometry/critical.h"

#include <fmt/format.h>

#include "app/cli/report.h"
#include "app/cli/task.h"
#include "engine/basics/text.h"
#include "engine/calculus/nearest.h"

namespace crease::cli {
namespace {

constexpr double searchOperations = 5e9;

/// A row for each set. Spurious ones have no kind.
void printSets(const CriticalSets& sets, bool spurious, int dimension) {
  const auto place = [&](const Vec& point) { return pointText(coordinatesOf(point, dimension), 10); };
  const auto row = [&](std::string_view label, const std::string& where, double value) {
    printRow(spurious ? "chain rule only" : label,
             fmt::format("{}, where f = {}", where, roundedText(value + 0.0, 10)));
  };
  for (const CriticalPoint& point : sets.points) row(nameOf(point.kind), place(point.site.point), point.value);
  for (const auto& [points, value] : sets.curves) {
    row("curve",
        points.front() == points.back() ? "closed, through " + place(points.front())
                                        : fmt::format("from {} to {}", place(points.front()), place(points.back())),
        value);
  }
  for (const CriticalRegion& region : sets.regions) {
    row("region",
        fmt::format("of dimension {}, between {} and {}", region.dimension, place(region.bounds.lo),
                    place(region.bounds.hi)),
        region.value);
  }
}

}  // namespace

void criticalCommand(const Options& options) {
  const Task task = taskOf(options);
  Compiled compiled;
  pointingInto(task.scene.problem.formula, [&] { compiled = compileTask(task); });
  const int dimension = compiled.problem->dimension;
  const Box box = boxOf(task, dimension);

  Critical critical;
  const double seconds = timed(options, [&] {
    Budget budget = searchBudget(options, *compiled.problem, searchOperations);
    critical = findCritical(*compiled.problem, box, budget);
  });
  if (critical.empty() && !compiled.problem->constraints.empty()) {
    // This refuses an empty X.
    Budget budget(searchOperations / 10);
    nearestFeasible(*compiled.problem, box.centre(), budget);
  }
  if (options.json) {
    Facts facts = factsOf(critical);
    facts.insert(facts.begin(), {{"formula", compiled.reading}, {"seconds", seconds}});
    printJson(jsonOf(facts, dimension));
    return;
  }
  printRow("f", compiled.reading);
  printSets(critical, false, dimension);
  printSets(critical.spurious, true, dimension);
  if (critical.empty()) printRow("critical points", critical.complete ? "none in this box" : "none found");
  if (!critical.complete) printRow("search", "cut short, so there may be more: try a smaller box or more --effort");
}

}  // namespace crease::cli
