#include "engine/study/adversary.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "engine/basics/text.h"
#include "engine/dynamics/method.h"
#include "engine/study/results.h"

namespace crease {
namespace {

constexpr size_t mostQueries = 2000;

[[noreturn]] void refuse() {
  throw InputError(
      "resist(x) answers only a method with steps that asks for values and subgradients, and whose settings are not "
      "'auto'.");
}

class Adversary final : public Objective {
 public:
  explicit Adversary(int dimension) : dimension_(dimension) {}

  [[nodiscard]] const std::set<double>& asked() const { return asked_; }

  [[nodiscard]] int dimension() const override { return dimension_; }
  [[nodiscard]] const std::vector<Seam>& seams() const override { return seams_; }
  [[nodiscard]] double cost() const override { return 1; }
  void evaluate(const Vec& point, const Branches& /*branches*/, std::vector<double>& functions) const override {
    functions = {subgradient(point).value};
  }
  [[nodiscard]] Subgradient subgradient(const Vec& point) const override {
    asked_.insert(point.x());
    if (asked_.size() > mostQueries) throw InputError(fmt::format("resist(x) has a limit of {} queries.", mostQueries));
    return {0, Vec::UnitX()};
  }

  void evaluate(const Vec& /*point*/, const Branches& /*branches*/, std::vector<Jet>& /*functions*/) const override {
    refuse();
  }
  void evaluate(const Site& /*site*/, const Branches& /*branches*/,
                std::vector<Rounded>& /*functions*/) const override {
    refuse();
  }
  void enclose(const Box& /*box*/, const Branches& /*branches*/, Enclosure& /*enclosure*/) const override { refuse(); }
  [[nodiscard]] Mat hessian(const Vec& /*point*/, const Branches& /*branches*/) const override { refuse(); }
  void sample(Field& /*field*/) const override { refuse(); }
  [[nodiscard]] std::unique_ptr<Germ> germAt(const Site& /*site*/) const override { refuse(); }

 private:
  int dimension_;
  std::vector<Seam> seams_;
  mutable std::set<double> asked_;
};

/// Slope 1 through each query, and slope −2 through the middle between two. Left of the first it falls to −1.
std::string sawtoothThrough(const std::set<double>& queries) {
  std::vector<std::string> teeth;
  teeth.reserve(queries.size());
  double before = *queries.begin() - 3;
  for (const double query : queries)
    teeth.push_back(
        fmt::format("max(x - ({}), 2(({}) - x))", query, std::midpoint(std::exchange(before, query), query)));
  return fmt::format("min({})", fmt::join(teeth, ", "));
}

}  // namespace

bool isResisting(const Statement& statement) {
  if (statement.formula.size() > 40) return false;
  std::string text = lowerCase(statement.formula);
  std::erase(text, ' ');
  return text == "resist(x)";
}

Statement statementOf(const Scene& scene) {
  Statement statement = scene.problem;
  if (!isResisting(statement)) return statement;
  if (scene.runs.empty()) throw InputError("resist(x) is made to defeat the first run, so add one.");
  const Run& run = scene.runs.front();
  const Method& method = findMethod(run.method);
  const auto isAutomatic = [](const auto& setting) { return setting.second == automatic; };
  if (method.continuous || std::ranges::any_of(completeSettings(method.settings, run.settings), isAutomatic)) refuse();

  const auto adversary = std::make_shared<const Adversary>(std::max(statement.variables, 1));
  Problem problem = Problem::of(adversary);
  problem.parameters = scene.parameterValues();
  Budget budget(1e8);
  runMethod(method, requestOf(run, std::make_shared<const Problem>(problem), scene.region(problem.dimension)), budget);
  statement.formula = sawtoothThrough(adversary->asked());
  return statement;
}

}  // namespace crease
