#include <numeric>

#include "engine/layers/optional_layers.h"
#include "engine/layers/shown_run.h"
#include "engine/monitors/guarantees.h"
#include "engine/scene/scene.h"
#include "engine/study/layer_bench.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

/// Its probe is put on the valley, so that M is the circle.
constexpr const char* ring = "|x^2+y^2-1|+y/2";

/// A run on the box [−2, 2]ᵈ.
struct Case {
  std::string formula;
  std::string from;
  std::string method = "subgradient";
  SettingValues settings;
  int steps = 30;
  std::vector<std::string> subjectTo;
  DataSource data;
  double lambda = 0.25;
  std::uint64_t seed = 1;
};

/// What a layer says of a run, and what it draws.
class Seen {
 public:
  Seen(const Case& given, const std::string& layer, const SettingValues& options)
      : layer_(findLayer(layer)),
        problem_(problemOf({.formula = given.formula, .subjectTo = given.subjectTo, .data = given.data},
                           dimensionOf(given.from))),
        query_(queryOf(Scene{.options = options}, *problem_, budget_)) {
    const Method& method = findMethod(given.method);
    RunRequest request{problem_, pointOf(given.from), given.steps, 2, given.settings, given.seed, query_.frame.box};
    request.settings = settingsOf(method, request);
    const auto path = std::make_shared<const Trajectory>(runMethod(method, request, budget_));
    std::vector<double> positions(path->points.size());
    std::iota(positions.begin(), positions.end(), 0.0);
    query_.runs = {std::make_shared<const ShownRun>(ShownRun{0, &method, request, path, positions})};
    query_.scales["lambda"] = given.lambda;
    query_.store = &store_;
    if (given.formula == ring) query_.point = Vec(0, -1, 0);
    facts_ = std::get<Facts>(layer_.facts(query_).front().value);
  }

  template <class Value = double>
  [[nodiscard]] Value get(const std::string& path) const {
    const Fact* fact = nullptr;
    for (const std::string& name : split(path, '.'))
      fact = &findNamed(fact != nullptr ? std::get<Facts>(fact->value) : facts_, "fact", name);
    if (const auto* value = std::get_if<Value>(&fact->value)) return *value;
    if constexpr (std::is_same_v<Value, double>) return undefined;
    return {};
  }

  /// "holds", "violated", "in expectation", or the hypothesis that fails.
  [[nodiscard]] std::string verdict() const {
    if (!get<bool>("applies")) return get<std::string>("failed_hypothesis");
    return get<bool>("in_expectation") ? "in expectation" : get<bool>("holds") ? "holds" : "violated";
  }

  [[nodiscard]] std::vector<Mark> marks(Role role, bool quick = false) {
    std::vector<Mark> all;
    query_.quick = quick;
    for (const LayerPart& part : layer_.parts) {
      budget_ = Budget(quick ? 1e7 : probeOperations);
      std::ranges::copy_if(part.marks(query_), std::back_inserter(all),
                           [&](const Mark& mark) { return mark.role == role; });
      askedForMore = askedForMore || budget_.spent();
    }
    return all;
  }

  bool askedForMore = false;

 private:
  const OptionalLayer& layer_;
  Budget budget_;
  std::shared_ptr<const Problem> problem_;
  LayerQuery query_;
  std::map<std::string, std::any> store_;
  Facts facts_;
};

Seen theorem(const std::string& name, const Case& given) { return {given, "guarantee", {{"theorem", name}}}; }
Seen own(const std::string& text, const Case& given) { return {given, "own", {{"watch", text}}}; }

double lastOf(const std::string& quantity, const Case& given) {
  return Seen(given, "monitor", {{"quantity", quantity}}).get(quantity + ".measured");
}

bool near(double a, double b, double share = 1e-9) { return std::abs(a - b) <= share * std::abs(b); }

SettingValues step(const std::string& formula) { return {{"step", formula}}; }

template <class Shape>
int countOf(const std::vector<Mark>& marks) {
  return std::ranges::count_if(marks, [](const Mark& mark) { return std::holds_alternative<Shape>(mark.shape); });
}

struct Expected {
  std::string theorem;
  Case run;
  std::string verdict;  ///< A part of it.
};

std::vector<Expected> verdicts() {
  const DataSource table{.table = "a\n-1\n0\n0.5\n1\n0.25\n"};
  const SettingValues ball{{"delta", "0.2"}, {"epsilon", "0.1"}};
  const SettingValues noisy{{"step", "0.2/(k+1)"}, {"noise", "0.5"}};
  return {
      {"convex", {"|x|+2|y|", "1,1"}, "holds"},
      {"convex", {"|x|+2|y|+|z-1|", "1,1,0", "normalized", step("0.1")}, "holds"},
      {"convex", {"|x-2|+|y|", "0,0.5", "subgradient", {}, 30, {"x^2+y^2<=1"}}, "holds"},
      {"convex", {"|x-2|+|y|", "0,1", "subgradient", {}, 30, {"x^2+y^2=1"}}, "X must be convex"},
      {"convex", {"mean(|x-a|)", "1.5", "stochastic", {}, 30, {}, table}, "in expectation"},
      {"convex", {"|x^2-1|", "1.5"}, "not convex"},
      {"convex", {"|x|-y^2", "1,0.1"}, "not convex"},
      {"convex", {"|x|+y", "1,1"}, "no minimizer"},
      {"convex", {"|x|", "1", "adam"}, "this run is of 'adam'"},
      {"convex", {"x^4", "2", "subgradient", step("1")}, "diverges"},
      {"smooth", {"x^2+sin(3y)", "1,0.2", "subgradient", step("1/9")}, "holds"},
      {"smooth", {"x^2+4y^2", "1,1", "subgradient", step("0.2")}, "longer than 1/β = 0.125"},
      {"smooth", {"|x|+y^2", "1,1"}, "not smooth"},
      {"sharp", {"|x|+2|y|", "1,1", "normalized", step("0.2*0.95^k"), 800}, "holds"},
      {"sharp", {"|x^2-1|", "1.3", "normalized", step("0.04*0.99^k"), 500}, "holds"},
      {"sharp", {"|x^2+y^2-1|", "1,0.5", "normalized", step("0.02*0.995^k"), 300}, "holds"},
      {"sharp", {"max(|x|-1,0)", "1.7", "subgradient", step("0.3*0.8^k")}, "holds"},
      {"sharp", {"|x|+y^2", "1,1", "normalized", step("0.2*0.95^k")}, "not sharp"},
      {"sharp", {"max(|x|-1,0)^2", "1.7", "subgradient", step("0.3*0.8^k")}, "not sharp"},
      {"sharp", {"|x|+2|y|", "1,1", "normalized", step("0.2*0.5^k")}, "q must be at least 0.8944"},
      {"sharp", {"|x|", "1.9", "normalized", step("0.1*0.9^k")}, "cover only 1"},
      {"sharp", {"|x|", "1"}, "geometrically"},
      {"alignment", {"|x^2-1|", "0.1"}, "holds"},
      {"alignment", {ring, "1,1", "momentum", step("0.02"), 8}, "holds"},
      {"alignment", {.formula = "|x^2-1|", .from = "0.1", .lambda = 0.6}, "λ is too large"},
      {"alignment", {"||x|-1|", "0.1"}, "not weakly convex"},
      {"envelope-descent", {"|x^2-1|", "0.1"}, "holds"},
      {"envelope-descent", {"|x|-y^2", "1,0.1", "subgradient", {}, 8}, "holds"},
      {"envelope-descent", {"|x^2-1|", "0.1", "perturbed", noisy}, "in expectation"},
      {"envelope-descent", {"(1-max(x,0))^2", "0.5"}, "not weakly convex"},
      {"envelope-rate", {"|x^2-1|", "0.1"}, "holds"},
      {"envelope-rate", {"|x^2-1|", "0.1", "normalized"}, "subgradient method"},
      {"goldstein-descent", {"||x|-|y||+|y|/2", "1.5,1", "goldstein", ball}, "holds"},
      {"goldstein-descent", {"|x^2-1|", "2"}, "holds"},
      {"goldstein-descent", {"|x|", "0.1"}, "g ≠ 0"},
      {"goldstein-descent", {"sqrt(|x|)", "0.4"}, "not Lipschitz"},
      {"goldstein-steps", {"||x|-|y||+|y|/2", "1.5,1", "goldstein", ball}, "holds"},
      {"goldstein-steps", {"|x|+2|y|", "1.5,1", "ingd", ball}, "holds"},
      {"goldstein-steps", {"|x|-y", "1.5,1", "goldstein", ball}, "no minimizer"},
      {"oracle-calls", {"|x|+2|y|", "1.5,1", "ingd", ball}, "holds"},
      {"oracle-calls", {"|x|+2|y|", "1.5,1"}, "'goldstein' and 'ingd'"},
      {"step-sums", {"|x|", "1", "subgradient", step("1/(k+1)")}, "holds"},
      {"step-sums", {"|x|", "1", "subgradient", step("1/((k+2)log(k+2))")}, "holds"},
      {"step-sums", {"|x|", "1", "subgradient", step("1/((k+2)log(k+2)^2)")}, "Σα < ∞"},
      {"step-sums", {"|x|", "1", "subgradient", step("0.9^k")}, "Σα < ∞"},
      {"step-sums", {"|x|", "1"}, "Σα² = ∞"},
      {"noise-sum", {"|x|", "1", "perturbed", noisy}, "in expectation"},
      {"noise-sum", {"|x|", "1", "perturbed", step("0.1")}, "do not tend to 0"},
      {"noise-sum", {"|x|", "1"}, "no noise"},
      {"chain-rule", {"||x|-|y||+sin(xy)", "1.5,1", "momentum", step("0.1")}, "holds"},
      {"chain-rule", {ring, "1,1", "flow"}, "holds"},
      {"chain-rule", {"if(x<0,-x,x+1)", "0.25", "subgradient", step("0.1")}, "not Lipschitz"},
      {"energy", {ring, "1,1", "flow"}, "holds"},
      {"energy", {"x+|y|", "0,0.5", "flow", {}, 0, {"x^2+y^2<=1"}}, "holds"},
      {"energy", {ring, "1,1"}, "about the flow"},
      {"aiming", {"|x|+2|y|+z^2", "1,0.5,1"}, "holds"},
      {"aiming", {ring, "1.2,0.1"}, "holds"},
      {"aiming", {"-|x|+y^2", "0.1,1"}, "no active manifold"},
      {"aiming", {"|x|-x^2+y^2", "0.8,1"}, "do not aim"},
      {"tangent", {"|x|(1+y/4)+y^2", "1,1"}, "holds"},
      {"tangent", {ring, "1.2,0.1"}, "holds"},
      {"tangent", {"max(x,0)+y^2", "1,1"}, "no active manifold"},
      {"approach", {ring, "1.2,0.1"}, "holds"},
      {"approach", {"|x|-y^2", "0.3,0.01", "perturbed", noisy}, "holds"},
      {"approach", {"|x|-y^2", "0.3,0.01", "perturbed", {{"noise", "2"}, {"step", "0.01"}}}, "noise is too large"},
      {"shadow", {ring, "1.2,0.1"}, "holds"},
      {"shadow", {"|x|-y^2", "0.3,0.01", "perturbed", noisy}, "holds"},
      {"shadow", {ring, "1.2,0.1", "flow"}, "subgradient method"},
  };
}

}  // namespace

class MonitorTest : public QObject {
  Q_OBJECT

 private slots:
  void eachGuaranteeHoldsOrNamesItsHypothesis() {
    std::string faults;
    std::map<std::string, std::set<bool>> tried;
    for (const auto& [name, run, expected] : verdicts()) {
      Seen seen = theorem(name, run);
      const bool applies = seen.get<bool>("applies");
      tried[name].insert(applies);
      const bool drawn = countOf<Curves>(seen.marks(Role::Bound)) == (applies ? 1 : 0);
      if (seen.verdict().find(expected) == std::string::npos || !drawn)
        faults += fmt::format("{} on {}: {}\n", name, run.formula, seen.verdict());
    }
    CHECK(faults.empty(), "{}", faults);
    for (const monitors::Guarantee& guarantee : monitors::guarantees()) QCOMPARE(tried[guarantee.name].size(), 2U);
  }

  void quantitiesHaveTheirClosedForms() {
    const Case run{"|x|+y^2+3", "1,1", "subgradient", step("0.25"), 3};  // It ends at (1/4, 1/8).
    QVERIFY(near(lastOf("gap", run), 0.25 + 1.0 / 64));
    QVERIFY(near(lastOf("slope", run), std::hypot(1, 0.25)));
    QCOMPARE(lastOf("goldstein", run), 0.0);
    QVERIFY(near(lastOf("envelope", run), 3.125 + 1.0 / 96));
    QVERIFY(near(lastOf("envelope_slope", run), std::hypot(1, 1.0 / 6)));
    QVERIFY(near(lastOf("distance", run), std::hypot(0.25, 0.125)));
    QVERIFY(near(lastOf("manifold", run), 0.25));
    QVERIFY(near(lastOf("step", run), 0.25));
    QVERIFY(near(lastOf("move", run), std::hypot(0.25, 0.125)));
    QVERIFY(near(lastOf("near", {"x^2", "2", "subgradient", {}, 0}), 3, 1e-6));
    QVERIFY(near(lastOf("distance", {"|x^2+y^2-1|", "0.6,0.8001", "subgradient", {}, 0}), std::hypot(0.6, 0.8001) - 1,
                 1e-6));
    QVERIFY(std::isnan(lastOf("gap", {"x", "1"})));
    QVERIFY(std::isnan(lastOf("envelope", {"-x^4", "0.1"})));
  }

  void boundsAreThoseOfTheTexts() {
    const Seen convex = theorem("convex", {"3|x|+4|y|", "0.6,0.8", "normalized", step("0.1/5"), 40});
    QVERIFY(near(convex.get("constants.L"), 5) && convex.get<bool>("proved.L"));
    QVERIFY(near(convex.get("bound"), 25 / (2 * 0.1 * 40) + 0.1 / 2));
    const Seen smooth = theorem("smooth", {"x^2+4y^2", "1,1", "subgradient", step("1/8"), 9});
    QVERIFY(near(smooth.get("bound"), std::sqrt(2 * 8 * 5 / 10.0)));
    // On the middle piece of |x² − 1| the proximal point is 2x.
    const Seen descent = theorem("envelope-descent", {"|x^2-1|", "0.25", "subgradient", step("0.01"), 1});
    QVERIFY(near(descent.get("constants.rho"), 2, 0.02) && near(descent.get("constants.L"), 4, 0.05));
    const double c1 = (1 - descent.get("constants.rho") / 4) / 2;
    QVERIFY(near(descent.get("bound"), -0.01 * c1 + 2e-4 * square(descent.get("constants.L"))));
    const Seen count = theorem("goldstein-steps", {"|x|", "1.5", "goldstein", {{"delta", "0.2"}, {"epsilon", "0.5"}}});
    QVERIFY(near(count.get("bound"), 15) && count.get("measured") == 7);
    QVERIFY(
        near(theorem("step-sums", {"|x|", "1", "subgradient", step("1/(k+1)")}).get("bound"), M_PI * M_PI / 6, 1e-5));
    QVERIFY(near(theorem("tangent", {"|x|(1+y/4)+y^2", "1,1"}).get("constants.C"), 0.25, 1e-6));
    QVERIFY(near(theorem("sharp", {"max(norm(x,y)-1,0)", "1,1"}).get("constants.mu"), 1, 1e-3));
    QVERIFY(near(theorem("sharp", {"3|x|+4|y|", "1,1"}).get("constants.mu"), 3));
    QVERIFY(near(theorem("aiming", {"2|x|+y^2", "1,1"}).get("constants.mu"), 2));
  }

  void constantsDoNotFollowTheRunUntilItLeavesTheBox() {
    const auto slopeFrom = [](const std::string& start) {
      return theorem("convex", {"x^2", start}).get("constants.L");
    };
    QCOMPARE(slopeFrom("0.1"), slopeFrom("1.9"));
    QVERIFY(slopeFrom("7") >= 14);
  }

  void theNoiseBoundIsItsRootMeanSquare() {
    Case run{"|x|+|y|", "1,1", "perturbed", {{"step", "0.2/(k+1)"}, {"noise", "0.5"}}};
    double mean = 0;
    for (run.seed = 1; run.seed <= 300; ++run.seed) mean += square(theorem("noise-sum", run).get("measured")) / 300;
    QVERIFY(near(std::sqrt(mean), theorem("noise-sum", run).get("bound"), 0.08));
  }

  void noTheoremIsViolatedOnRandomFunctions() {
    for (unsigned seed = 0; seed < trials(12); ++seed) {
      const int dimension = 1 + static_cast<int>(seed % 2);
      RandomFormulas random(seed, dimension);
      const std::string scale = std::array{"1", "1e-6", "1e5"}.at(seed % 3);
      const Case run{
          fmt::format("{}*({}+x^2+{}^2)", scale, random.nested(2, &RandomFormulas::curved), "xy"[dimension - 1]),
          pointText(coordinatesOf(random.point(1.5), dimension), 3),
          "subgradient",
          step("0.1*0.9^k/" + scale),
          8,
          {},
          {},
          0.1 / parseNumber(scale, "scale")};
      for (const monitors::Guarantee& guarantee : monitors::guarantees()) {
        CHECK(theorem(guarantee.name, run).verdict() != "violated", "{} on {} from {}", guarantee.name, run.formula,
              run.from);
      }
    }
  }

  void shiftedIteratesApproachTheFlow() {
    Case run{"|x|+y^2", "0.5,1", "subgradient", step("0.2/sqrt(k+1)"), 400};
    const auto shifted = [&](const std::string& tau) { return Seen(run, "time-shift", {{"tau", tau}, {"span", "1"}}); };
    Seen late = shifted("6");
    QVERIFY(late.get<bool>("applies") && late.get("gap") < 0.015 && shifted("0").get("gap") > 0.05);
    for (const Mark& mark : late.marks(Role::Witness)) {
      if (const auto* handle = std::get_if<Handle>(&mark.shape)) QCOMPARE(handle->drag(Vec(1, 0, 0)).value, "0.2");
    }
    QCOMPARE(countOf<Handle>(late.marks(Role::Witness)), 1);
    run.settings = step("0.1");
    QVERIFY(shifted("6").verdict().find("do not tend to 0") != std::string::npos);
    // From the ridge there are several solutions, and each choice of subgradient follows one of them.
    for (const std::string pick : {"0: 1", "0: -1"}) {
      run = {"-|x|", "0", "subgradient", {{"step", "0.2/sqrt(k+1)"}, {"picks", pick}}};
      QVERIFY(shifted("0").get("gap") < 1e-9 && shifted("0").get("solutions") > 1);
    }
  }

  void ownInequalitiesAreFlagged() {
    const Case run{"|x|+y^2", "1,1", "subgradient", step("0.25"), 3};
    QCOMPARE(own("y = 0.5^k", run).verdict(), "holds");
    QCOMPARE(own("gap <= slope*distance", run).verdict(), "holds");
    QVERIFY(near(own("max(x, y) + t + norm(x, step)", run).get("measured"), 1 + std::sqrt(0.125)));
    Seen broken = own("f >= 0.6", run);
    QCOMPARE(broken.get("violations"), 2.0);
    QCOMPARE(broken.get("first_violation"), 2.0);
    QCOMPARE(countOf<Dots>(broken.marks(Role::Warning)), 1);
    QVERIFY(refusal([&] { own("slop < 1", run); }).find("'slope'") != std::string::npos);
    QVERIFY(refusal([&] { own("z", run); }) != "accepted");
    QVERIFY(own("gap < 1", {"x", "1"}).verdict().find("no minimizer") != std::string::npos);
  }

  void longRunsAreThinnedAndSaySo() {
    const Case run{"|x|", "1", "subgradient", {}, 200'000};
    Seen seen(run, "monitor", {{"quantity", "gap"}});
    const Track track = std::get<Track>(seen.marks(Role::Run).front().shape);
    QVERIFY(track.points.size() < 8000 && track.times.back() == 200'000 && !seen.askedForMore);
    Seen costly(run, "own", {{"watch", "x^2"}});
    QVERIFY(costly.get<std::string>("note").ends_with("of 200001 points"));
    QCOMPARE(countOf<Track>(costly.marks(Role::Run, true)), 1);
    QVERIFY(costly.askedForMore);
  }
};

QTEST_GUILESS_MAIN(MonitorTest)
#include "monitor_test.moc"
