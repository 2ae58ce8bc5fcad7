#include <set>

#include "engine/calculus/goldstein.h"
#include "engine/dynamics/walker.h"
#include "engine/layers/optional_layers.h"
#include "engine/layers/shown_run.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

constexpr const char* crescent = "max(x^2+(y-1)^2+y-1,-x^2-(y-1)^2+y+1)";
constexpr const char* rows = "a,b\n1,1\n2,1\n-1,3\n3,-2\n";

const std::vector<std::string> names{
    "subgradient",        "normalized", "polyak",  "perturbed",         "stochastic",
    "momentum",           "nesterov",   "adagrad", "rmsprop",           "adam",
    "goldstein",          "ingd",       "custom",  "gradient-sampling", "gradient-free",
    "online-to-nonconvex"};

Trajectory runOn(const Statement& statement, const std::string& method, const std::string& from, int steps,
                 const SettingValues& settings = {}, std::uint64_t seed = 1) {
  Budget budget(2e9);
  return runMethod(findMethod(method),
                   {problemOf(statement, dimensionOf(from)), pointOf(from), steps, 0, settings, seed}, budget);
}

Statement fitting(const std::string& formula = "mean(abs(a*x+y-b))") { return {.formula = formula, .data = {rows}}; }

template <class Value>
const Value& factOf(const Facts& facts, const std::string& name) {
  return std::get<Value>(facts.at(std::ranges::find(facts, name, &Fact::name) - facts.begin()).value);
}

}  // namespace

class MethodsTest : public QObject {
  Q_OBJECT

 private slots:
  void firstIteratesFollowTheDefinitions() {
    struct Case {
      Statement problem;
      std::string method, from;
      int steps;
      SettingValues settings;
      std::string end;
    };
    const SettingValues tenth{{"step", "0.1"}};
    const std::vector<Case> cases{
        {{"abs(x)+2abs(y)+3abs(z)"}, "subgradient", "1,0,-1", 1, tenth, "0.9,-0.2,-0.7"},
        {{"max(x,2x)+abs(y)"}, "subgradient", "0,0", 1, {{"step", "0.1"}, {"oracle", "min-norm"}}, "-0.1,0"},
        {{"max(x,2x)+abs(y)"}, "subgradient", "0,0", 1, {{"step", "0.1"}, {"oracle", "autodiff"}}, "-0.15,0"},
        {{"abs(x)+y"}, "subgradient", "0,0", 1, {{"step", "1"}, {"picks", "0: -0.25, 1"}}, "0.25,-1"},
        {{.formula = "(x-3)^2/2", .plus = "abs(x)"}, "subgradient", "0", 1, {{"step", "0.5"}}, "1"},
        {{.formula = "x+y", .subjectTo = {"x>=0"}}, "subgradient", "1,0", 1, {{"step", "2"}}, "0,-2"},
        {{.formula = "relu(x-5)", .subjectTo = {"x<=1"}}, "subgradient", "3", 1, tenth, "1"},
        {{"3abs(x)+4abs(y)"}, "normalized", "1,1", 1, {{"step", "0.5"}}, "0.7,0.6"},
        {{"1e-200abs(x)"}, "normalized", "1", 1, tenth, "0.9"},
        {{"abs(x)+2abs(y)+7"}, "polyak", "1,1", 1, {{"optimum", "7"}}, "0.4,-0.2"},
        {{"abs(x)-3"}, "polyak", "1", 3, {}, "1"},
        {{"abs(x)"}, "momentum", "1", 2, tenth, "0.71"},
        // Momentum carries on across a flat stretch.
        {{"relu(x)"}, "momentum", "0.05", 3, tenth, "-0.221"},
        {{"abs(x)"}, "nesterov", "1", 2, tenth, "0.539"},
        {{"abs(x)+0y"}, "adagrad", "1,1", 2, tenth, "0.8292893219,1"},
        {{"abs(x)"}, "rmsprop", "1", 2, {{"step", "0.01"}}, "0.8291118950"},
        {{"x^2"}, "adam", "1", 3, {{"step", "0.4"}}, "-0.120833318"},
        {{"abs(x)+2abs(y)"}, "goldstein", "1,0.1", 1, {{"delta", "0.5"}}, "0.5,0.1"},
        {{"3x+4y"}, "ingd", "0,0", 2, {{"delta", "0.5"}}, "-0.6,-0.8"},
        {{"3x+4y"}, "gradient-sampling", "0,0", 2, {{"delta", "0.25"}}, "-1.8,-2.4"},
        {{"3x+4y"}, "online-to-nonconvex", "0,0", 3, {{"delta", "7.5"}, {"step", "0.1"}}, "-0.75,-1"},
        {{"x^2"}, "gradient-free", "1", 2, tenth, "0.64"},
        {fitting("mean(abs(a*x-b))"), "stochastic", "9", 1, {{"step", "1"}, {"batch", "4"}}, "7.25"},
        {{"abs(x)"}, "subgradient", "0.5", 1, {{"step", "0.1"}, {"envelope", "2"}}, "0.475"}};
    for (const Case& c : cases) {
      const Vec end = runOn(c.problem, c.method, c.from, c.steps, c.settings).points.back();
      CHECK(largest(end - pointOf(c.end)) < 3e-8, "{} on {}: {}", c.method, c.problem.formula, textOf(end));
    }
  }

  void randomStepsHaveTheirDistributions() {
    const auto moves = [](const Trajectory& run) {
      std::vector<Vec> all;
      for (size_t k = 1; k < run.points.size(); ++k) all.emplace_back(run.points[k - 1] - run.points[k]);
      return all;
    };
    const std::vector<Vec> noisy = moves(runOn({"x+2y"}, "perturbed", "0,0", 4000, {{"step", "1"}, {"noise", "3"}}));
    const auto within = [&](double radius) {
      return std::ranges::count_if(noisy, [radius](const Vec& move) { return (move - Vec(1, 2, 0)).norm() < radius; });
    };
    QCOMPARE(within(3), 4000);
    QVERIFY(std::abs(within(1.5) - 1000) < 100);
    const Vec estimate = centroid(moves(runOn({"x+2y-z"}, "gradient-free", "0,0,0", 20000, {{"step", "1"}})));
    QVERIFY(largest(estimate - Vec(1, 2, -1)) < 0.06);
    std::map<double, int> slopes;
    for (const Vec& move : moves(runOn(fitting("sum(a*x)"), "stochastic", "0", 4000, {{"step", "1"}})))
      ++slopes[move.x()];
    for (const double slope : {4, 8, -4, 12}) QVERIFY(std::abs(slopes[slope] - 1000) < 100);
    std::set<double> taken;
    for (int seed = 0; seed < 50; ++seed) {
      const Vec end =
          runOn({"abs(x)+y"}, "subgradient", "0,0", 1, {{"step", "1"}, {"oracle", "random"}}, seed).points[1];
      QVERIFY(std::abs(end.x()) <= 1 && std::abs(end.y() + 1) < 1e-15);
      taken.insert(end.x());
    }
    QCOMPARE(taken.size(), 50);
  }

  void replayIsExact() {
    for (const std::string& name : names) {
      if (name == "goldstein") continue;
      const Trajectory run = runOn(fitting(), name, "1,2", 700, {{"batch", "2"}}, 5);
      QVERIFY(run.checkpoints.size() < 500);
      for (const auto& checkpoint : run.checkpoints) {
        Walker walker(*checkpoint);
        Budget budget;
        Narration narration;
        for (int ahead = 0; ahead < 3 && walker.progress().k < 700 && walker.advance(budget, &narration); ++ahead)
          CHECK(walker.progress().x == run.points[walker.progress().k], "{} at {}", name, walker.progress().k);
      }
    }
  }

  void everyLineIsNarrated() {
    for (const std::string& name : names) {
      const bool projects = name == "subgradient" || name == "adam" || name == "gradient-free";
      const Statement plain{.formula = "abs(x)+2abs(y-x^2)+1e6",
                            .subjectTo = std::vector<std::string>(projects, "x>=0.5")};
      const Trajectory run = runOn(name == "stochastic" ? fitting() : plain, name, "1,1.2", 60);
      std::set<int> told;
      Narration narration;
      for (int k = 0; k < std::ssize(run.points); ++k) {
        Budget budget;
        narration = narrate(run, k, budget);
        for (const Phase& phase : narration.phases) {
          told.insert(phase.line);
          CHECK(!phase.numbers.empty() && phase.numbers.find('#') == std::string::npos, "{}: {}", name, phase.numbers);
        }
      }
      CHECK(told.size() == narration.lines.size() && *told.rbegin() + 1 == std::ssize(told), "{} tells {}", name,
            fmt::join(told, " "));
    }
  }

  void aDraggedSubgradientIsTaken() {
    const auto problem = problemOf({"abs(x)+2abs(y)"});
    const Method& method = findMethod("subgradient");
    Budget budget;
    RunRequest request = prepared(method, {problem, Vec(1, 0, 0), 2, 0, {{"step", "0.5"}}});
    const auto path = std::make_shared<const Trajectory>(runMethod(method, request, budget));
    LayerQuery query{*problem, *problem->whole, 2, {request.box}, Vec::Zero(), {}, {{"run", "first"}}, budget};
    query.runs = {std::make_shared<const ShownRun>(ShownRun{0, &method, request, path, {0, 1, 2}})};
    std::vector<Range> phases;
    for (const Mark& mark : findLayer("steps").parts[0].marks(query)) {
      if (std::holds_alternative<Listing>(mark.shape)) phases.push_back(mark.when);
      if (const auto* handle = std::get_if<Handle>(&mark.shape))
        request.settings["picks"] = handle->drag(Vec(3, -0.5, 0)).value;
    }
    QVERIFY(phases == std::vector<Range>({{0, 0.5}, {0.5, 1}}));
    QVERIFY(largest(runMethod(method, request, budget).points[1] - Vec(0.5, 0.25, 0)) < 1e-15);
  }

  void goldsteinStepsDecreaseAsPromised() {
    const auto f = objectiveOf(crescent);
    const Trajectory run = runOn({crescent}, "goldstein", "-1.5,2", 60, {{"delta", "0.2"}});
    QCOMPARE(run.status, Status::Stationary);
    for (size_t k = 0; k + 1 < run.points.size(); ++k) {
      Budget budget;
      const double promised = 0.2 * goldsteinSet(*f, run.points[k], 0.2, budget).minNorm.norm();
      QVERIFY(run.values[k] - run.values[k + 1] >= promised * (1 - 1e-6));
    }
  }

  void ingdCertifiesItsEnd() {
    for (const auto& [formula, from] :
         {std::pair(crescent, "-1.5,2"), {"abs(x)+2abs(y)+norm(x,z)", "1,1,1"}, {"abs(x^2-2)", "1"}}) {
      const Trajectory run = runOn({formula}, "ingd", from, 5000, {{"delta", "0.02"}, {"epsilon", "0.01"}});
      QCOMPARE(run.status, Status::Stationary);
      for (size_t k = 0; k + 1 < run.points.size(); ++k) QVERIFY(run.values[k] - run.values[k + 1] > 0.02 * 0.01 / 4);
      const auto& certificate = factOf<Facts>(run.facts, "certificate");
      const auto& points = factOf<std::vector<Vec>>(certificate, "points");
      const auto& weights = factOf<std::vector<double>>(certificate, "weights");
      Vec mean = Vec::Zero();
      for (size_t at = 0; at < points.size(); ++at) {
        QVERIFY(weights[at] >= 0 && (points[at] - run.points.back()).norm() <= 0.02);
        mean += weights[at] * objectiveOf(formula, dimensionOf(from))->subgradient(points[at]).gradient;
      }
      QVERIFY(std::abs(std::accumulate(weights.begin(), weights.end(), -1.0)) < 1e-12 && mean.norm() <= 0.01);
    }
  }

  void gradientSamplingReachesPublishedOptima() {
    const std::vector<std::tuple<std::string, std::string, double>> problems{
        {crescent, "-1.5,2", 0},
        {"max(x^2+y^4,(2-x)^2+(2-y)^2,2exp(y-x))", "1,-0.1", 1.9522245},
        {"max(x^4+y^2,(2-x)^2+(2-y)^2,2exp(y-x))", "2,2", 2},
        {"max(5x+y,-5x+y,x^2+y^2+4y)", "1,1", -3},
        {"max(x^2+y^2,x^2+y^2+10(-4x-y+4),x^2+y^2+10(-x-2y+6))", "-1,5", 7.2},
        {"max(-x-y,-x-y+x^2+y^2-1)", "-0.5,-0.5", -std::numbers::sqrt2},
        {"-x+20max(x^2+y^2-1,0)", "0.8,0.6", -1},
        {"-x+2(x^2+y^2-1)+1.75abs(x^2+y^2-1)", "-1,-1", -1},
        {"100(y-x^2)^2+(1-x)^2", "-1.2,1", 0},
        {"8abs(x^2-y)+(1-x)^2", "-1.2,1", 0},
        {"(x-1)^2/4+abs(y-2x^2+1)", "-1,1", 0},
        {"max(-100,2x+3y,-2x+3y,5x+2y,-5x+2y)", "-3,9", -100},
        {"max(x^2,y^2,z^2)", "1,2,-3", 0},
        {"abs(x^2-2)", "5", 0}};
    for (const auto& [formula, from, optimum] : problems) {
      for (int seed = 1; seed <= 8; ++seed) {
        const Trajectory run = runOn({formula}, "gradient-sampling", from, 500, {}, seed);
        CHECK(std::abs(run.values.back() - optimum) < 1e-6 && run.status != Status::CutShort,
              "{} from seed {}: {} after {} steps. {}", formula, seed, run.values.back(), run.points.size() - 1,
              run.note);
      }
    }
  }

  void defaultsFollowTheScale() {
    for (const std::string& name : names) {
      if (name == "subgradient" || name == "custom" || name == "stochastic") continue;
      for (const std::string scale : {"1", "1e6", "1e-4"}) {
        const Trajectory run = runOn({scale + "(abs(x)+2abs(y))"}, name, "1.5,1.2", 200);
        CHECK(run.values.back() < 0.15 * run.values.front(), "{} at scale {}: {}", name, scale, run.values.back());
      }
    }
  }

  void rulesGiveTheIteratesOfTheBuiltIns() {
    const Statement free{"abs(x^2-y)+abs(y-1)/3"};
    const std::vector<std::tuple<Statement, std::string, std::string>> rules{
        {free, "subgradient", "x -= step*grad(x)"},
        {free, "normalized", "x = x - step*g/‖g‖"},
        {free, "normalized", "x = x - step*g/||g||"},
        {free, "momentum", "m = 0.9m + g\nx = x - step*m"},
        {free, "nesterov", "m = 0.9m + g; x = x - step*(g + 0.9m);"},
        {free, "adagrad", "v += g^2; x = x - step*g/(sqrt(v) + 1e-10)"},
        {free, "adam",
         "m = 0.9m + 0.1g; v = 0.999v + 0.001g^2; x = x - step*m/(1-0.9^(k+1))/(sqrt(v/(1-0.999^(k+1))) + 1e-8)"},
        {free, "perturbed", "x = x - step*(g + noise(0.5))"},
        {{.formula = "(x-3)^2+x*y+y^2", .plus = "abs(x)+abs(y)"}, "subgradient", "x = prox(x - step*g, step)"},
        {{.formula = "x+y", .subjectTo = {"x^2+y^2<=1"}}, "subgradient", "x = project(x - step*g)"},
        {free, "prox-point", "x = prox(x, step)"}};
    for (const auto& [problem, name, rule] : rules) {
      SettingValues settings{{"step", "0.05"}};
      const Trajectory own = runOn(problem, "custom", "0.3,0.7", 20, {{"step", "0.05"}, {"rule", rule}});
      if (name == "perturbed") settings["noise"] = "0.5";
      CHECK(largest(own.points.back() - runOn(problem, name, "0.3,0.7", 20, settings).points.back()) < 1e-11, "{}",
            rule);
    }
    const auto end = [](const std::string& rule) {
      return runOn({"3x-4y"}, "custom", "1,2", 1, {{"rule", rule}}).points.back();
    };
    QCOMPARE(end("x = x - f(x)*g/dot(g, g)"), Vec(1.6, 1.2, 0));
    QCOMPARE(end("x = sign(g)*max(|g|) + vec(x2, sum(g))"), Vec(6, -5, 0));
    QCOMPARE(end("x = if(g < 0, clamp(g, -1, 1), max(x, 1.5))"), Vec(1.5, -1, 0));
    QCOMPARE(end("x = if(k <= 0, 2x, x/k)"), Vec(2, 4, 0));
  }

  void whatDoesNotFitIsRefused() {
    const std::vector<std::tuple<Statement, std::string, SettingValues, std::string>> cases{
        {{"abs(x)"}, "custom", {{"rule", "x = x - stepp*g"}}, "'stepp' is never assigned"},
        {{"abs(x)"}, "custom", {{"rule", "m = g; x = x - q"}}, "\n                 ^"},
        {{"abs(x)"}, "custom", {{"rule", "m = g"}}, "never moves"},
        {{"abs(x)"}, "custom", {{"rule", "x - g"}}, "assigns to one name"},
        {{"abs(x)"}, "custom", {{"rule", "x = x - g(x+1)"}}, "grad(p)"},
        {{"abs(x)"}, "custom", {{"rule", "k = 1; x = g"}}, "step number"},
        {{.formula = "x", .subjectTo = {"x>=0"}}, "custom", {}, "project"},
        {{.formula = "x", .subjectTo = {"x>=0"}}, "ingd", {}, "cannot keep to constraints"},
        {{"abs(x)"}, "stochastic", {}, "table"},
        {{"abs(x)"}, "adam", {{"batch", "2"}}, "table"},
        {fitting("mean(abs(a*x-b))"), "stochastic", {{"batch", "0"}}, "whole number"},
        {fitting("mean(abs(a*x-b))"), "stochastic", {{"draw", "afresh"}}, "samples"},
        {{"abs(x)"}, "adam", {{"decay", "1"}}, "less than 1"},
        {{"abs(x)"}, "subgradient", {{"picks", "0: 1, 2"}}, "coordinates"},
        {{"sqrt(abs(x-1))"}, "momentum", {}, "Lipschitz"}};
    for (const auto& [problem, name, settings, words] : cases) {
      const std::string message = refusal([&] { runOn(problem, name, "1", 3, settings); });
      CHECK(message.find(words) != std::string::npos, "{}: {}", words, message);
    }
  }

  void runsEndWithATrueStatus() {
    QCOMPARE(runOn({"x^4"}, "momentum", "2", 100, {{"step", "1"}}).status, Status::Diverged);
    QCOMPARE(runOn({"log(x)"}, "adam", "1", 100, {{"step", "0.3"}}).status, Status::LeftDomain);
    QCOMPARE(runOn({"relu(x)"}, "custom", "-1", 5, {{"rule", "x = x - g/norm(g)"}}).status, Status::Stationary);
    QCOMPARE(runOn({"relu(x)-relu(-x)"}, "subgradient", "0", 5, {{"oracle", "autodiff"}}).status, Status::Finished);
    QCOMPARE(runOn({"sqrt(x)+abs(y)"}, "gradient-sampling", "1,0.5", 500).status, Status::CutShort);
    const Trajectory stale = runOn({"abs(x)"}, "subgradient", "0", 1, {{"step", "1"}, {"picks", "0: 1.5"}});
    QVERIFY(stale.points.back().x() == -1 && stale.note.find("not a subgradient") != std::string::npos);
    QCOMPARE(runOn({"abs(x)"}, "gradient-free", "1", 7).calls.back(), 14);
  }
};

QTEST_APPLESS_MAIN(MethodsTest)
#include "methods_test.moc"
