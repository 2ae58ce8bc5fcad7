#include <fmt/format.h>

#include "app/cli/report.h"
#include "app/cli/task.h"
#include "engine/basics/text.h"
#include "engine/calculus/frechet.h"
#include "engine/calculus/goldstein.h"
#include "engine/calculus/nearest.h"
#include "engine/calculus/proximal.h"
#include "engine/study/layer_bench.h"

namespace crease::cli {
namespace {

constexpr size_t mostVerticesShown = 12;

struct Findings {
  double value = 0;
  Subdifferential clarke;
  Subdifferential frechet;
  ChainRule rules;
  Vec lexicographic;
  std::optional<Mat> hessian;  ///< Where no seam passes through the point.
  std::optional<GoldsteinSet> goldstein;
  std::optional<Proximal> moreau;
  Facts more;  ///< From the layers.
};

Facts layerFacts(const Problem& problem, const Scene& scene, bool all) {
  Facts facts;
  Budget budget;
  const LayerQuery query = queryOf(scene, problem, budget);
  for (const OptionalLayer& layer : optionalLayers()) {
    const bool on = layer.automatic != nullptr ? layer.automatic(problem) : all || scene.layers.contains(layer.name);
    if (layer.facts == nullptr || (!on && !layer.alwaysInspected)) continue;
    budget = Budget(probeOperations);
    try {
      std::ranges::move(layer.facts(query), std::back_inserter(facts));
    } catch (const InputError& error) {
      // Only what was asked for by name may refuse the whole command.
      if (layer.automatic != nullptr || scene.layers.contains(layer.name)) throw;
      facts.push_back({layer.name, Facts{{"refused", std::string(error.what())}}});
    }
  }
  return facts;
}

Findings inspect(const Problem& problem, const Scene& scene, bool all) {
  const Objective& objective = *problem.whole;
  const Site site = requireFeasible(problem, toVec(scene.probe), "point");
  const Vec& point = site.point;
  const std::unique_ptr<Germ> germ = objective.germAt(site);
  Findings findings{germ->value(), germ->clarke()};
  findings.frechet = frechetSet(*germ, findings.clarke, objective.dimension());
  findings.rules = germ->chainRule(findings.clarke);
  findings.lexicographic = germ->toward({}).gradient;
  std::vector<Rounded> values;
  objective.evaluate(site, {}, values);
  const auto passes = [&](const Seam& seam) { return values[seam.cone < 0 ? seam.function : seam.cone].value == 0; };
  const Mat hessian = objective.hessian(point, {});
  if (hessian.allFinite() && std::ranges::none_of(objective.seams(), passes)) findings.hessian = hessian;
  if (Budget budget(probeOperations); all || scene.layers.contains("goldstein"))
    findings.goldstein = goldsteinSet(objective, point, scene.scales.at("delta").value, budget);
  if (Budget budget(probeOperations); all || scene.layers.contains("prox"))
    findings.moreau = proximalMap(objective, point, scene.scales.at("lambda").value, budget, problem.constraints);
  findings.more = layerFacts(problem, scene, all);
  return findings;
}

Subdifferential hullOf(const GoldsteinSet& set) { return {set.vertices, set.minNorm, set.exact, set.curved}; }

class Presenter {
 public:
  explicit Presenter(int dimension) : dimension_(dimension) {}

  [[nodiscard]] Json json(const Findings& findings) const {
    Json report{
        {"value", findings.value + 0.0},
        {"clarke", json(findings.clarke)},
        {"frechet", json(findings.frechet)},
        {"conservative", json(findings.rules.formal)},
        {"autodiff", {{"gradient", json(findings.rules.backpropagation)}, {"in_clarke", findings.rules.inClarke}}},
        {"lexicographic", json(findings.lexicographic)},
        {"hessian", findings.hessian ? json(rowsOf(*findings.hessian)) : Json()}};
    if (const auto& set = findings.goldstein) {
      report["goldstein"] = json(hullOf(*set));
      report["goldstein"].update({{"near_stationarity", set->nearStationarity},
                                  {"near_point", json(set->nearPoint)},
                                  {"complete", set->complete}});
    }
    if (const auto& prox = findings.moreau) {
      report["moreau"] = {{"value", prox->value},
                          {"prox", json(prox->points)},
                          {"gradient", prox->gradient ? json(*prox->gradient) : Json()},
                          {"unbounded", prox->unbounded},
                          {"certified", prox->certified},
                          {"note", prox->note}};
    }
    report.update(jsonOf(findings.more, dimension_));
    return report;
  }

  void print(const Findings& findings) const {
    const Subdifferential& clarke = findings.clarke;
    printRow("value", roundedText(findings.value, 12));
    print("Clarke set", clarke);
    printRow("minimum norm",
             text(clarke.minNorm) + (clarke.minNorm.isZero(0) ? ", so the point is Clarke stationary" : ""));
    for (const auto& [label, set] :
         {std::pair("Frechet set", &findings.frechet), std::pair("chain rule", &findings.rules.formal)}) {
      if (set->vertices == clarke.vertices) {
        printRow(label, "the Clarke set");
      } else {
        print(label, *set);
      }
    }
    printRow("backpropagation",
             text(findings.rules.backpropagation) + (findings.rules.inClarke ? "" : ", which is no subgradient"));
    printRow("lexicographic", text(findings.lexicographic));
    if (findings.hessian) print("Hessian", rowsOf(*findings.hessian));
    if (const auto& set = findings.goldstein) {
      print("Goldstein set", hullOf(*set));
      printRow("minimum norm", text(set->minNorm) + (set->complete ? "" : ", but the search was cut short"));
      printRow("nearest to 0", fmt::format("a subgradient of length {} at {}", roundedText(set->nearStationarity, 7),
                                           text(set->nearPoint)));
    }
    if (const auto& prox = findings.moreau) {
      printRow("envelope",
               roundedText(prox->value, 12) + (prox->certified || prox->unbounded ? "" : ", not certified"));
      print("proximal point", prox->points);
      if (prox->gradient) printRow("envelope slope", text(*prox->gradient));
      if (!prox->note.empty()) printRow("", prox->note);
    }
    printFacts(findings.more, dimension_);
  }

 private:
  [[nodiscard]] std::vector<Vec> rowsOf(const Mat& symmetric) const {
    return {symmetric.colwise().begin(), symmetric.colwise().begin() + dimension_};
  }
  [[nodiscard]] std::string text(const Vec& point) const { return pointText(coordinatesOf(point, dimension_), 10); }
  [[nodiscard]] Json json(const Vec& point) const { return jsonOf(point, dimension_); }

  [[nodiscard]] Json json(const std::vector<Vec>& points) const {
    Json list = Json::array();
    for (const Vec& point : points) list.push_back(json(point));
    return list;
  }

  [[nodiscard]] Json json(const Subdifferential& set) const {
    return {{"vertices", json(set.vertices)},
            {"min_norm", set.vertices.empty() ? Json() : json(set.minNorm)},
            {"exact", set.exact},
            {"curved", set.curved}};
  }

  void print(std::string_view label, const std::vector<Vec>& points) const {
    for (size_t at = 0; at < std::min(points.size(), mostVerticesShown); ++at)
      printRow(at == 0 ? label : "", text(points[at]));
    if (points.size() > mostVerticesShown) printRow("", "... (--json gives them all)");
  }

  void print(std::string_view label, const Subdifferential& set) const {
    const size_t count = set.vertices.size();
    const std::string hull = count == 0   ? "empty"
                             : count == 1 ? "one point"
                                          : fmt::format("the hull of {} points", count);
    printRow(label, set.curved  ? "curved; approximately " + hull
                    : set.exact ? hull
                                : "not settled; approximately " + hull);
    print("", set.vertices);
  }

  int dimension_;
};

}  // namespace

void inspectCommand(const Options& options) {
  const Task task = taskOf(options);
  if (!options.at && options.subject.empty()) throw InputError("Give the point with --at, as in --at 1,0.5.");
  const std::vector<double>& point = task.scene.probe;
  pointingInto(task.scene.problem.formula, [&] {
    const Compiled compiled = compileTask(task, point);
    const Presenter presenter(compiled.problem->dimension);
    Findings findings;
    const double seconds = timed(options, [&] { findings = inspect(*compiled.problem, task.scene, options.all); });
    if (options.json) {
      Json report{{"formula", compiled.reading}, {"point", point}, {"seconds", seconds}};
      report.update(presenter.json(findings));
      printJson(report);
      return;
    }
    printRow("f", compiled.reading);
    printRow("at", pointText(point, 15));
    presenter.print(findings);
  });
}

}  // namespace crease::cli
