#include <fmt/format.h>

#include "app/cli/report.h"
#include "app/cli/task.h"
#include "engine/basics/text.h"
#include "engine/lesson/inspection.h"
#include "engine/study/layer_bench.h"

namespace crease::cli {
namespace {

template <class Value>
const Value& member(const Facts& facts, std::string_view name) {
  return std::get<Value>(std::ranges::find(facts, name, &Fact::name)->value);
}

/// The sets and what is said of them, in words. The other facts are printed as they are named.
void printTable(const Facts& facts, int dimension) {
  const auto text = [=](const Vec& point) { return pointText(coordinatesOf(point, dimension), 10); };
  const auto& clarke = member<Facts>(facts, "clarke");
  const auto printSet = [&](std::string_view label, const Facts& set) {
    const auto& vertices = member<std::vector<Vec>>(set, "vertices");
    const double rounding = vertices.empty() ? 0 : 1e-13 * largest(std::ranges::max(vertices, {}, largest));
    const auto alike = [=](const Vec& a, const Vec& b) { return largest(a - b) <= rounding; };
    if (&set != &clarke && std::ranges::is_permutation(vertices, member<std::vector<Vec>>(clarke, "vertices"), alike)) {
      printRow(label, "the Clarke set");
      return;
    }
    const size_t count = vertices.size();
    const std::string hull = count == 0   ? "empty"
                             : count == 1 ? "one point"
                                          : fmt::format("the hull of {} points", count);
    printRow(label, member<bool>(set, "curved")  ? "curved; approximately " + hull
                    : member<bool>(set, "exact") ? hull
                                                 : "not settled; approximately " + hull);
    if (count > 0) printFacts({{"", vertices}}, dimension);
  };
  printRow("value", roundedText(member<double>(facts, "value"), 12));
  printSet("Clarke set", clarke);
  const Vec& shortest = member<Vec>(clarke, "min_norm");
  printRow("minimum norm", text(shortest) + (shortest.isZero(0) ? ", so the point is Clarke stationary" : ""));
  printSet("Frechet set", member<Facts>(facts, "frechet"));
  printSet("chain rule", member<Facts>(facts, "conservative"));
  const auto& autodiff = member<Facts>(facts, "autodiff");
  printRow("backpropagation", text(member<Vec>(autodiff, "gradient")) +
                                  (member<bool>(autodiff, "in_clarke") ? "" : ", which is no subgradient"));
  printFacts({std::ranges::find(facts, "lexicographic", &Fact::name), facts.end()}, dimension);
}

}  // namespace

void inspectCommand(const Options& options) {
  const Task task = taskOf(options);
  if (!options.at && options.subject.empty()) throw InputError("Give the point with --at, as in --at 1,0.5.");
  pointingInto(task.scene.problem.formula, [&] {
    const Compiled compiled = compileTask(task, options.at ? task.scene.probe : std::vector<double>());
    Budget budget;
    const LayerQuery query = queryOf(task.scene, *compiled.problem, budget);
    const std::vector<Inquiry> inquiries = inquiriesAbout(task.scene, query);
    Facts facts;
    const double seconds = timed(options, [&] { facts = answer(inquiries, query, options.all); });
    const std::vector<double> point = coordinatesOf(query.point, query.dimension);
    if (options.json) {
      Json report{{"formula", compiled.reading}, {"point", point}, {"seconds", seconds}};
      report.update(jsonOf(facts, query.dimension));
      printJson(report);
      return;
    }
    printRow("f", compiled.reading);
    printRow("at", pointText(point, 15));
    printTable(facts, query.dimension);
  });
}

}  // namespace crease::cli
