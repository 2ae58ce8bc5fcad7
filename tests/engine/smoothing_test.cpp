#include "engine/calculus/ball_average.h"
#include "engine/calculus/convexity.h"
#include "engine/calculus/envelope.h"
#include "engine/calculus/goldstein.h"
#include "engine/convex/min_norm.h"
#include "engine/dynamics/method.h"
#include "engine/layers/optional_layers.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

Box boxOf(int dimension, double reach = 2) {
  Box box;
  box.lo.head(dimension).setConstant(-reach);
  box.hi.head(dimension).setConstant(reach);
  return box;
}

Field gridOf(int dimension, int count) {
  Field field{.box = boxOf(dimension), .withGradient = true};
  std::fill_n(field.counts.begin(), dimension, count);
  return field;
}

Convexity standingOf(const std::string& formula, int dimension = 0) {
  const auto problem = problemOf({formula}, dimension);
  Budget budget(2e9);
  return convexityOn(*problem, boxOf(problem->dimension), budget);
}

/// Convex kinks of curved arguments, so that it is weakly convex.
std::string weaklyConvex(RandomFormulas& random) {
  const std::array parts{random.curved(), random.curved(), random.curved(), random.curved()};
  return fmt::format("abs({})+max({},{})+{}", parts[0], parts[1], parts[2], parts[3]);
}

double huber(double x, double lambda) { return std::abs(x) < lambda ? x * x / (2 * lambda) : std::abs(x) - lambda / 2; }

/// The facts of a layer, by name.
std::map<std::string, double> numbersOf(const char* layer, const char* formula, double delta, double epsilon) {
  const auto problem = problemOf({formula});
  Budget budget(2e9);
  const Box box = boxOf(problem->dimension);
  const LayerQuery query{.problem = *problem,
                         .objective = *problem->whole,
                         .dimension = problem->dimension,
                         .frame = {.box = box},
                         .point = Vec::Zero(),
                         .scales = {{"delta", delta}, {"epsilon", epsilon}},
                         .budget = budget,
                         .slice = box};
  const Facts facts = findLayer(layer).facts(query);
  std::map<std::string, double> numbers;
  for (const Fact& fact : std::get<Facts>(facts.front().value)) {
    if (const auto* number = std::get_if<double>(&fact.value)) numbers[fact.name] = *number;
  }
  return numbers;
}

}  // namespace

class SmoothingTest : public QObject {
  Q_OBJECT
 private slots:
  static void envelopesMatchClosedForms() {
    struct Case {
      const char* formula;
      double lambda;
      double (*envelope)(const Vec&);
    };
    const std::vector<Case> cases{
        {"abs(x)", 0.5, [](const Vec& p) { return huber(p.x(), 0.5); }},
        {"-abs(x)", 0.5, [](const Vec& p) { return -std::abs(p.x()) - 0.25; }},
        {"norm(x,y)", 0.7, [](const Vec& p) { return huber(p.norm(), 0.7); }},
        {"abs(x)+abs(y)+abs(z)", 1, [](const Vec& p) { return huber(p.x(), 1) + huber(p.y(), 1) + huber(p.z(), 1); }},
        // The proximal points are up to fifty times as far out as the box goes.
        {"abs(x)-y^2", 0.49, [](const Vec& p) { return huber(p.x(), 0.49) - 50 * p.y() * p.y(); }},
        // A well that lies behind a plain.
        {"min(0,abs(x-9)*100-40)", 1, [](const Vec& p) { return std::min(0.0, square(p.x() - 9) / 2 - 40); }}};
    for (const auto& [formula, lambda, envelope] : cases) {
      const auto problem = problemOf({formula});
      for (const Rigour rigour : {Rigour::Picture, Rigour::Numbers}) {
        Field field = gridOf(problem->dimension, 9);
        Budget budget;
        const EnvelopeReport report = sampleEnvelope(*problem, lambda, field, rigour, budget);
        CHECK(report.polished && report.unbounded == 0 && report.global == (rigour == Rigour::Numbers), "{}", formula);
        for (int at = 0; at < field.size(); ++at) {
          CHECK(std::abs(field.values[at] - envelope(field.point(at))) < 1e-9, "{} at {}: {}", formula,
                textOf(field.point(at)), field.values[at]);
        }
      }
    }
  }

  static void unboundedEnvelopesAreHoles() {
    Budget budget;
    Field field = gridOf(2, 5);
    const auto saddle = problemOf({"abs(x)-y^2"});
    QCOMPARE(sampleEnvelope(*saddle, 0.6, field, Rigour::Sketch, budget).unbounded, 25);
    QVERIFY(refusal([&] { (void)envelopeProblem(*saddle, 0.6).whole->subgradient(Vec::Zero()); }).find("−∞") !=
            std::string::npos);
    // At the threshold itself it is finite just for |x| ≤ 1/2.
    field = gridOf(1, 11);
    QCOMPARE(sampleEnvelope(*problemOf({"abs(x)-x^2"}), 0.5, field, Rigour::Numbers, budget).unbounded, 8);
  }

  static void fieldAndObjectiveAgreeWithTheProximalMap() {
    for (unsigned seed = 0; seed < trials(10); ++seed) {
      const int dimension = 1 + static_cast<int>(seed % 2);
      RandomFormulas random(seed, dimension);
      const std::string formula = random.nested(2, &RandomFormulas::curved);
      const auto problem = problemOf({formula}, dimension);
      const double lambda = random.real(0.02, 0.12);
      Field field = gridOf(dimension, 24);
      Budget budget;
      if (sampleEnvelope(*problem, lambda, field, Rigour::Picture, budget).unbounded > 0) continue;
      const Problem envelope = envelopeProblem(*problem, lambda);
      for (int trial = 0; trial < 12; ++trial) {
        const int at = random.whole(0, field.size() - 1);
        const Vec point = field.point(at);
        const Proximal prox = proximalOf(*problem, point, lambda, budget);
        const std::string name = fmt::format("seed {}: {} at {}, {}", seed, formula, textOf(point), lambda);
        CHECK(std::abs(field.values[at] - prox.value) < 1e-9, "{}: {}", name, field.values[at] - prox.value);
        CHECK(std::abs(envelope.whole->value(point) - prox.value) < 1e-9, "{}", name);
        if (prox.gradient) CHECK(std::abs(field.gradient[0][at] - prox.gradient->x()) < 1e-8, "{}", name);
      }
    }
  }

  static void severalProximalPointsMakeAConcaveKink() {
    const auto germ = envelopeProblem(*problemOf({"abs(x^2-1)"}), 1).whole->germAt(Site::at(Vec::Zero()));
    QVERIFY(!germ->regular());
    QCOMPARE(germ->value(), 0.5);
    QCOMPARE(germ->clarke().vertices.size(), size_t{2});
    QCOMPARE(germ->toward({{Vec::UnitX()}}).gradient.x(), -1.0);
  }

  static void flowRunsOnTheEnvelope() {
    const auto endOf = [](const char* formula, const Vec& start, double time) {
      Budget budget(runOperations);
      const auto problem = std::make_shared<Problem>(envelopeProblem(*problemOf({formula}), 0.2));
      return runMethod(findMethod("flow"), {.problem = problem, .start = start, .time = time}, budget).points.back();
    };
    // It reaches x = 0.2 at t = 0.8, and then decays at the rate 1/λ.
    const Vec end = endOf("abs(x)-y^2", {1, 0.1, 0}, 1);
    CHECK((end - Vec(0.2 * std::exp(-1), 0.1 * std::exp(2 / 0.6), 0)).norm() < 1e-7, "{}", textOf(end));
    // A whole cone of starts still goes to the saddle.
    QVERIFY(endOf("(|x|+|y|)^2-2x^2", {0.1, 1, 0}, 10).norm() < 1e-4);
    QVERIFY(endOf("(|x|+|y|)^2-2x^2", {0.8, 1, 0}, 3).norm() > 10);
  }

  static void functionsAreClassified() {
    using enum Standing;
    struct Case {
      const char* formula;
      Standing standing;
      bool smooth;
      double rho = 0;
    };
    // clang-format off
    const std::vector<Case> cases{
        {"x^2+y^2", Convex, true}, {"(x+y)^2", Convex, true}, {"abs(x)+abs(y)", Convex, false}, {"norm(x,y,z)", Convex, false},
        {"relu(x)-relu(-x)", Convex, true}, {"2abs(x+y)-abs(x+y)", Convex, false}, {"huber(x,1)", Convex, true},
        {"abs(x)^1.5", Convex, true}, {"3norm(x,y)-norm(x,1.2y)", Convex, false}, {"-abs(x-2)", Convex, true},
        {"abs(x^2-1)", WeaklyConvex, false, 2}, {"abs(x)-y^2", WeaklyConvex, false, 2}, {"abs(x*y-1)", WeaklyConvex, false, 1},
        {"(|x|+|y|)^2-2x^2", WeaklyConvex, false, std::sqrt(8)}, {"sin(3x)", WeaklyConvex, true, 9},
        {"x*abs(x)", WeaklyConvex, true, 2}, {"1e-20*abs(x^2-1)", WeaklyConvex, false, 2e-20},
        {"x^2+0.001exp(-1e6(x-0.3)^2)", WeaklyConvex, true, 1998},
        {"-abs(x)^1.5", Regular, true}, {"abs(y)-abs(x-0.3)^1.5", Regular, false}, {"-abs(x)", Lipschitz, false}, {"-norm(x,y)", Lipschitz, false},
        {"abs(norm(x,y)-1)", Lipschitz, false}, {"(x+1.99)abs(y)", Lipschitz, false}, {"x^2+max(0,1e-9-abs(x-0.5))", Lipschitz, false},
        {"sqrt(abs(x))", NotLipschitz, false}, {"1/(x-0.3)", NotLipschitz, false}, {"if(x<y,0,1)", NotLipschitz, false}};
    // clang-format on
    std::string wrong;
    for (const auto& [formula, standing, smooth, rho] : cases) {
      const Convexity found = standingOf(formula);
      if (found.standing != standing || found.smooth != smooth ||
          (found.weaklyConvex() && std::abs(found.rho - rho) > 1e-6 * rho))
        wrong += fmt::format("{}: {}, smooth {}, {}; ", formula, nameOf(found.standing), found.smooth, found.rho);
    }
    CHECK(wrong.empty(), "{}", wrong);
    const Convexity ring = standingOf("abs(x^2+y^2-1)");
    QCOMPARE(ring.rhoBound.value_or(0), 2.0);
    QVERIFY(std::abs(ring.lipschitz - std::sqrt(32)) < 1e-9 && ring.lipschitzBound.value_or(9) < 5.7);
    QCOMPARE(standingOf("abs(x)+norm(x-y,y)").rhoBound.value_or(1), 0.0);
  }

  static void aConcaveKinkIsShownClearOfJunctions() {
    const std::string formula = "abs(relu(1-2x+2y)+2x+2y+y^2+1/2)+max(1/2-2y,sin(2x+2y)-x-2y)";
    const auto f = objectiveOf(formula, 2);
    const Vec none = Vec::Zero();
    const ConcaveKink kink = standingOf(formula, 2).kink.value_or(ConcaveKink{none, none, none, none});
    const double slope = (f->value(kink.point + 1e-7 * kink.direction) - f->value(kink.point)) / 1e-7;
    QVERIFY(slope < kink.before.dot(kink.direction) - kink.fall() / 2);
  }

  static void underEstimatorsLieBelow() {
    for (unsigned seed = 0; seed < trials(12); ++seed) {
      const int dimension = 1 + static_cast<int>(seed % 2);
      RandomFormulas random(seed, dimension);
      const std::string formula = seed % 3 == 0 ? random.nested(2, &RandomFormulas::curved) : weaklyConvex(random);
      const auto f = objectiveOf(formula, dimension);
      const Convexity found = standingOf(formula, dimension);
      CHECK(seed % 3 == 0 || found.rhoBound, "{}", formula);
      if (const auto& kink = found.kink) {
        const double slope = (f->value(kink->point + 1e-7 * kink->direction) - f->value(kink->point)) / 1e-7;
        const Subdifferential set = f->germAt({kink->point, Vec::Constant(1e-12)})->clarke();
        CHECK(distanceToHull(kink->before, set.vertices) < 1e-9, "{}", formula);
        CHECK(slope < kink->before.dot(kink->direction) - kink->fall() / 2, "{}", formula);
      }
      for (int trial = 0; trial < 2000; ++trial) {
        const Vec x = random.point(2);
        const Vec u = x + random.real(0, 1) * (random.point(2) - x);
        const auto [value, slope] = f->subgradient(x);
        CHECK(slope.norm() <= found.lipschitzBound.value_or(0) + 1e-9, "{}", formula);
        const double least = value + slope.dot(u - x) - found.rho / 2 * (u - x).squaredNorm();
        CHECK(!found.weaklyConvex() || f->value(u) >= least - 1e-9, "{} at {}", formula, textOf(x));
      }
    }
  }

  // Davis and Drusvyatskiy's (2.3).
  static void aSmallEnvelopeGradientMeansNearlyStationary() {
    for (unsigned seed = 0; seed < trials(20); ++seed) {
      RandomFormulas random(seed, 2);
      const std::string formula = weaklyConvex(random);
      const auto problem = problemOf({formula}, 2);
      const double lambda = random.real(0.005, 0.05);
      const Vec x = random.point(0.5);
      Budget budget;
      const Vec prox = proximalOf(*problem, x, lambda, budget).points.front();
      const double slope = envelopeProblem(*problem, lambda).whole->subgradient(x).gradient.norm();
      CHECK(std::abs((prox - x).norm() - lambda * slope) < 1e-10, "{}", formula);
      CHECK(problem->whole->value(prox) <= problem->whole->value(x), "{}", formula);
      CHECK(problem->whole->germAt({prox, Vec(1e-12, 1e-12, 0)})->clarke().minNorm.norm() <= slope + 1e-9, "{}",
            formula);
    }
  }

  static void ballAveragesMatchClosedForms() {
    Budget budget;
    const Subgradient line = ballAverage(*objectiveOf("abs(x)", 1), {0.2, 0, 0}, 0.5, budget);
    QVERIFY(std::abs(line.value - 0.29) < 1e-8 && std::abs(line.gradient.x() - 0.4) < 1e-14);
    QVERIFY(std::abs(ballAverage(*objectiveOf("abs(x)"), Vec::Zero(), 1, budget).value - 4 / (3 * std::numbers::pi)) <
            1e-4);
    const Subgradient solid = ballAverage(*objectiveOf("abs(z)", 3), {0, 0, 0.5}, 1, budget);
    QVERIFY((solid.gradient - Vec(0, 0, 11.0 / 16)).norm() < 1e-4);
    Field field = gridOf(2, 5);
    sampleBallAverage(*objectiveOf("x^2+y^2"), 1, 256, field, budget);
    QVERIFY(std::abs(field.values.back() - 8.5) < 1e-12);
    QVERIFY(std::abs(field.gradient[0][13] - 2) < 1e-12 && std::abs(field.gradient[1][8] + 2) < 1e-12);
  }

  static void averageGradientsLieInTheGoldsteinSet() {
    for (unsigned seed = 0; seed < trials(24); ++seed) {
      const int dimension = seed % 12 == 0 ? 3 : 1 + static_cast<int>(seed % 2);
      RandomFormulas random(seed, dimension);
      const std::string formula = random.nested(2, dimension == 3 ? &RandomFormulas::linear : &RandomFormulas::curved);
      const auto f = objectiveOf(formula, dimension);
      const Vec x = random.point(1);
      const double delta = random.real(0.05, 1);
      Budget budget;
      const Vec gradient = ballAverage(*f, x, delta, budget).gradient;
      CHECK(distanceToHull(gradient, goldsteinSet(*f, x, delta, budget).vertices) < 1e-5, "{}", formula);
    }
  }

  static void stationaryRegionsHaveTheirAreas() {
    const double pi = std::numbers::pi;
    // A disc around the minimizer, and the points within δ of both axes.
    auto shares = numbersOf("stationary-regions", "abs(x)+abs(y)", 1, 0);
    CHECK(std::abs(shares["near_share"] - pi / 16) < 0.01, "{}", shares["near_share"]);
    CHECK(std::abs(shares["goldstein_share"] - 0.25) < 0.01, "{}", shares["goldstein_share"]);
    shares = numbersOf("stationary-regions", "abs(x)-y^2", 1, 0);
    CHECK(std::abs(shares["near_share"] - pi / 16) < 0.015, "{}", shares["near_share"]);
    // Slopes of both signs surround the pole, but no set is defined there.
    QCOMPARE(numbersOf("stationary-regions", "1/x^2", 0.5, 0)["goldstein_share"], 0.0);
    // A dent far narrower than a cell.
    shares = numbersOf("stationary-regions", "x+max(0,1e-9-3abs(x-0.5))", 0.5, 0.1);
    CHECK(std::abs(shares["near_share"] - 0.25) < 0.005, "{}", shares["near_share"]);
  }
};

QTEST_APPLESS_MAIN(SmoothingTest)
#include "smoothing_test.moc"
