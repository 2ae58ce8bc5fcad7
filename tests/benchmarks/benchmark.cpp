// Times the engine's jobs on small and large inputs, and prints the best of several runs of each.
#include <fmt/format.h>

#include <chrono>
#include <random>

#include "engine/calculus/formula_objective.h"
#include "engine/dynamics/method.h"
#include "engine/landscape/landscape.h"
#include "engine/layers/ground.h"
#include "engine/study/workbench.h"

namespace crease {
namespace {

const char* const valley = "(x-1)^2/4+|y-2x^2+1|";
const char* const fiveTerms = "|x^2-y| + max(sin(2x), y/2, -1) + norm(x-1, y+1)/2 - min(|x|, |y|) + exp(-x^2-y^2)";

/// A sum of kinks with seeded normals, each within `spread` of the origin.
std::string kinks(int count, int dimension, double spread) {
  std::mt19937 random(1);
  const auto next = [&] { return static_cast<double>(random()) / 0x1p31 - 1; };
  std::string formula = "0";
  for (int kink = 0; kink < count; ++kink) {
    formula += fmt::format("+abs({}", spread * next());
    for (int axis = 0; axis < dimension; ++axis) formula += fmt::format("{:+}*{}", next(), "xyz"[axis]);
    formula += ")";
  }
  return formula;
}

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
  fmt::print("{:<52}{:>10.3f} ms  {}\n", job, best, remark);
}

void field(std::string_view name, const std::string& formula) {
  const auto objective = compile(parseFormula(formula), {}, 2);
  Field grid{.box = Scene().box, .counts = {1024, 1024, 1}, .withGradient = true};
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
  picture("the valley", valley);
  picture("five terms", fiveTerms);
  picture("1/(xy)", "1/(xy)");
  picture("200 kinks", kinks(200, 2, 1));
}

}  // namespace
}  // namespace crease

int main() { crease::benchmark(); }
