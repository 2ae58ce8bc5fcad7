// Times the engine's jobs on small and large inputs, and prints the best of several runs of each.
#include <fmt/format.h>

#include <chrono>

#include "engine/calculus/formula_objective.h"
#include "engine/calculus/reading.h"
#include "engine/dynamics/method.h"
#include "engine/geometry/critical.h"
#include "engine/landscape/landscape.h"
#include "engine/layers/ground.h"
#include "engine/study/workbench.h"
#include "engine/swarm/basins.h"
#include "tests/benchmarks/formulas.h"

namespace crease {
namespace {

void report(std::string_view job, const std::function<std::string()>& work) {
  using Clock = std::chrono::steady_clock;
  const auto begin = Clock::now();
  double best = infinity;
  std::string remark;
  for (int run = 0; run < 2 || (run < 50 && Clock::now() - begin < std::chrono::seconds(1)); ++run) {
    const auto start = Clock::now();
    remark = work();
    best = std::min(best, std::chrono::duration<double, std::milli>(Clock::now() - start).count());
  }
  fmt::print("{:<60}{:>10.3f} ms  {}\n", job, best, remark);
}

void field(std::string_view name, const std::string& formula) {
  const auto objective = compile(parseFormula(formula), {}, 2);
  Field grid{.box = Scene().region(2), .counts = {1024, 1024, 1}, .withGradient = true};
  report(fmt::format("field, 1024 x 1024: {}", name), [&] { return objective->sample(grid), ""; });
}

void clarke(std::string_view name, const std::string& formula, int dimension) {
  const auto objective = compile(parseFormula(formula), {}, dimension);
  report(fmt::format("Clarke set: {}", name), [&] {
    return fmt::format("{} vertices", objective->germAt(Site::at(Vec::Zero()))->clarke().vertices.size());
  });
}

void run(std::string_view name, const std::string& formula, const char* method, int steps, double time) {
  const auto objective = compile(parseFormula(formula), {}, 2);
  report(fmt::format("{}: {}", method, name), [&] {
    Budget budget;
    const Trajectory path =
        runMethod(findMethod(method),
                  {std::make_shared<Problem>(Problem::of(objective)), Vec(-1.5, 1.8, 0), steps, time, {}}, budget);
    return fmt::format("{} points, {} events", path.points.size(), path.events.size());
  });
}

void picture(std::string_view name, const std::string& formula) {
  for (const Effort effort : {Effort::Quick, Effort::Full}) {
    report(fmt::format("{} picture: {}", effort == Effort::Quick ? "first" : "final", name), [&] {
      const Results results = Workbench().study({.problem = {formula}}, {}, effort);
      return fmt::format("{} triangles", results.ground->landscape->surface.mesh.triangles.size());
    });
  }
}

void table(int rows) {
  report(fmt::format("table of {} rows: reading, and 1,000 stochastic steps", rows), [&] {
    const auto problem = std::make_shared<Problem>(Reading(tableScene(rows).problem).compile({{"c", 1}}));
    Budget budget;
    return runMethod(findMethod("stochastic"), {problem, Vec::Zero(), 1000}, budget), "";
  });
}

void search(std::string_view name, const std::string& formula) {
  const auto problem = std::make_shared<Problem>(Reading({formula}).compile({}));
  const Box box = Scene().region(problem->dimension);
  report(fmt::format("critical points: {}", name), [&] {
    Budget budget(2e9);
    return fmt::format("{} points", findCritical(*problem, box, budget).points.size());
  });
  report(fmt::format("basins of 4,096 starts, 1,000 steps: {}", name), [&] {
    Budget budget(2e9);
    const Flock flock(findMethod("subgradient"), {problem, Vec::Zero(), 1000});
    const std::vector<Vec> starts = cellCentres(box, problem->dimension == 2 ? 64 : 16);
    return fmt::format("{} limits", basinsOf(flock, *problem, box, starts, budget).limits.size());
  });
}

void benchmark() {
  field("the valley", valley);
  field("five terms", fiveTerms);
  field("200 kinks", kinks(200, 2, 1));
  clarke("200 kinks in a point, 2 variables", kinks(200, 2, 0), 2);
  clarke("200 kinks in a point, 3 variables", kinks(200, 3, 0), 3);
  clarke("a cusp", "max(0,min(y,x^2-y))", 2);
  clarke("a cone, 2 variables", "norm(x,y)", 2);
  clarke("a cone, 3 variables", "norm(x,y,z)", 3);
  run("the valley, 100,000 steps", valley, "subgradient", 100'000, 0);
  run("the valley, 1,000,000 steps", valley, "subgradient", 1'000'000, 0);
  run("the valley to t = 20", valley, "flow", 0, 20);
  run("five terms to t = 20", fiveTerms, "flow", 0, 20);
  run("200 kinks to rest", kinks(200, 2, 1), "flow", 0, 20);
  table(1000);
  table(10'000);
  search("five terms", fiveTerms);
  search("3 variables", inSpace);
  picture("the valley", valley);
  picture("five terms", fiveTerms);
  picture("1/(xy)", "1/(xy)");
  picture("200 kinks", kinks(200, 2, 1));
}

}  // namespace
}  // namespace crease

int main() { crease::benchmark(); }
