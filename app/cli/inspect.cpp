#include <fmt/format.h>

#include "app/cli/problem.h"
#include "app/cli/report.h"
#include "engine/basics/text.h"

namespace crease::cli {
namespace {

constexpr size_t mostVerticesShown = 24;

struct Findings {
  double value = 0;
  Subdifferential clarke;
  Vec lexicographic;
  std::optional<Mat> hessian;  ///< Where no seam passes through the point.
};

Findings inspect(const Objective& objective, const Vec& point) {
  const std::unique_ptr<Germ> germ = objective.germAt(Site::at(point));
  Findings findings{germ->value(), germ->clarke(), germ->toward({}).gradient};
  std::vector<Rounded> values;
  objective.evaluate(Site::at(point), {}, values);
  const auto passes = [&](const Seam& seam) { return values[seam.cone < 0 ? seam.function : seam.cone].value == 0; };
  if (const Mat hessian = objective.hessian(point, {});
      hessian.allFinite() && std::ranges::none_of(objective.seams(), passes)) {
    findings.hessian = hessian;
  }
  return findings;
}

Json jsonOf(const Findings& findings, int dimension) {
  Json vertices = Json::array();
  for (const Vec& vertex : findings.clarke.vertices) vertices.push_back(cli::jsonOf(vertex, dimension));
  Json hessian;
  for (int row = 0; findings.hessian && row < dimension; ++row)
    hessian.push_back(cli::jsonOf(findings.hessian->col(row), dimension));
  const Subdifferential& set = findings.clarke;
  return {{"value", findings.value + 0.0},
          {"clarke",
           {{"vertices", vertices},
            {"min_norm", cli::jsonOf(set.minNorm, dimension)},
            {"exact", set.exact},
            {"curved", set.curved}}},
          {"lexicographic", cli::jsonOf(findings.lexicographic, dimension)},
          {"hessian", hessian}};
}

void printTable(const Findings& findings, int dimension) {
  const auto text = [dimension](const Vec& point) { return pointText(coordinatesOf(point, dimension), 10); };
  const Subdifferential& set = findings.clarke;
  printRow("value", roundedText(findings.value, 12));
  const std::string hull =
      set.vertices.size() == 1 ? "one gradient" : fmt::format("the hull of {} gradients", set.vertices.size());
  printRow("Clarke set", set.curved  ? "curved; traced to 0.1% by " + hull
                         : set.exact ? hull
                                     : "not settled; it holds at least " + hull);
  for (size_t at = 0; at < std::min(set.vertices.size(), mostVerticesShown); ++at) printRow("", text(set.vertices[at]));
  if (set.vertices.size() > mostVerticesShown) printRow("", "... (--json gives them all)");
  printRow("minimum norm", text(set.minNorm) + (set.minNorm.isZero(0) ? ", so the point is Clarke stationary" : ""));
  printRow("lexicographic", text(findings.lexicographic));
  for (int row = 0; findings.hessian && row < dimension; ++row)
    printRow(row == 0 ? "Hessian" : "", text(findings.hessian->col(row)));
}

}  // namespace

void inspectCommand(const Options& options) {
  const Problem problem = problemOf(options);
  if (!options.at && options.subject.empty()) throw InputError("Give the point with --at, as in --at 1,0.5.");
  const std::vector<double>& point = problem.scene.probe;
  pointingInto(problem.scene.formula, [&] {
    const Compiled compiled = compileProblem(problem, point);
    const int dimension = compiled.objective->dimension();
    Findings findings;
    const double seconds = timed(options, [&] { findings = inspect(*compiled.objective, toVec(point)); });
    if (options.json) {
      Json report{{"formula", compiled.reading}, {"point", point}, {"seconds", seconds}};
      report.update(jsonOf(findings, dimension));
      printJson(report);
      return;
    }
    printRow("f", compiled.reading);
    printRow("at", pointText(point, 15));
    printTable(findings, dimension);
  });
}

}  // namespace crease::cli
