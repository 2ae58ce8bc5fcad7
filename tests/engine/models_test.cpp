#include "engine/calculus/models.h"

#include "engine/calculus/models/fixed_point.h"
#include "engine/calculus/models/max_function.h"
#include "engine/calculus/models/subproblem.h"
#include "engine/problem/feasible.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

const Box square2{{-2, -2, 0}, {2, 2, 0}};

Box cube(int dimension) {
  Box box;
  box.hi.head(dimension).setConstant(2);
  return {-box.hi, box.hi};
}

/// A convex function of smooth ones.
std::string composite(RandomFormulas& random) {
  const std::array forms{"abs({0})+max({1},{2})",         "2*max({0},{1},{2})",         "norm({0},{1})+{2}",
                         "huber({0},0.7)+abs({1})/3-{2}", "relu({0})^2+hinge({1})+{2}", "{0}-min({1},{2})",
                         "(abs({0})+abs({1}))^3/50+{2}"};
  const std::array parts{random.curved(), random.curved(), random.curved()};
  return fmt::format(fmt::runtime(forms.at(random.whole(0, 6))), parts[0], parts[1], parts[2]);
}

/// The model agrees with f at random points, and keeps to its bound from there.
void checkBound(const std::string& formula, int dimension, ModelKind kind, RandomFormulas& random) {
  const auto problem = problemOf({formula}, dimension);
  Budget budget;
  const ErrorBound bound = errorBound(*problem, kind, cube(dimension), budget);
  CHECK(std::isfinite(bound.over) && (kind == ModelKind::Linear || std::isfinite(bound.under)), "{}", formula);
  const Vec x = random.point(2);
  const LocalModel model = localModel(*problem, kind, x);
  CHECK(std::abs(model.function->value(x) - problem->whole->value(x)) < 1e-10, "{}", formula);
  for (int trial = 0; trial < 40; ++trial) {
    const Vec u = x + std::pow(0.3, trial % 5) * (random.point(2) - x);
    const double error = model.function->value(u) - problem->whole->value(u);
    const double half = (u - x).squaredNorm() / 2;
    CHECK(error <= bound.over * half + 1e-9 && -error <= bound.under * half + 1e-9, "{} at {} from {}", formula,
          textOf(u), textOf(x));
  }
}

}  // namespace

class ModelsTest : public QObject {
  Q_OBJECT

 private slots:
  void modelsHaveTheirClosedForms() {
    const Vec half(0.5, 0, 0);
    const auto well = problemOf({"abs(x^2-1)"});
    const auto sparse = problemOf({.formula = "(x-3)^2/2", .plus = "abs(x)"});
    const auto rosenbrock = problemOf({"(x-1)^2/4+abs(1-2x^2+y)"});
    const auto product = problemOf({"abs(x)*y"});
    for (const double u : {-2.0, 0.3, 1.25, 3.0}) {
      const auto at = [&](const auto& problem, ModelKind kind, const Vec& x) {
        return 10 + localModel(*problem, kind, x, 0.25).function->value(Vec(u, u / 2, 0));
      };
      QCOMPARE(at(well, ModelKind::Linear, half), 10 + 1.25 - u);
      QCOMPARE(at(well, ModelKind::Clipped, half), 10 + std::max(1.25 - u, 0.25));
      QCOMPARE(at(well, ModelKind::ProxLinear, half), 10 + std::abs(1.25 - u));
      QCOMPARE(at(sparse, ModelKind::ProxGradient, Vec::Zero()), 10 + 4.5 - 3 * u + std::abs(u));
      // Tian and So, Example 5, at (0.5, 1).
      const double d = u - 0.5;
      QCOMPARE(at(rosenbrock, ModelKind::Piecewise, Vec(0.5, 1, 0)),
               10 + 0.0625 - d / 4 + std::abs(1.5 - 2 * d + u / 2 - 1));
      QCOMPARE(at(product, ModelKind::Piecewise, Vec(1, 2, 0)), 10 + 2 * std::abs(u) + u / 2 - 2);
    }
  }

  void saysWhyThereIsNoCompositeForm() {
    for (const auto& [formula, word] :
         {std::pair("x^2-abs(x)", "concave"), std::pair("min(x,y)", "concave"), std::pair("abs(x)*y", "multiplied"),
          std::pair("abs(abs(x)-1)", "inside another"), std::pair("sin(abs(x))", "increasing"),
          std::pair("if(x>0,x,0)", "'if'"), std::pair("huber(xy,1)+exp(abs(x))", "accepted")}) {
      const std::string said = refusal([text = formula] { requireModel(*problemOf({text}), ModelKind::ProxLinear); });
      CHECK(said.find(word) != std::string::npos, "{}: {}", formula, said);
    }
  }

  void constantsAreSharpForQuadratics() {
    Budget budget;
    const ErrorBound saddle = errorBound(*problemOf({"abs(x)-y^2"}), ModelKind::ProxLinear, square2, budget);
    QCOMPARE(saddle.over, 2.0);
    QCOMPARE(saddle.under, 0.0);
    const ErrorBound product = errorBound(*problemOf({"3abs(xy-1)"}), ModelKind::ProxLinear, square2, budget);
    QCOMPARE(product.over, 3.0);
    QVERIFY(std::isinf(errorBound(*problemOf({"-abs(x)+y"}), ModelKind::Linear, square2, budget).over));
    QVERIFY(std::isinf(errorBound(*problemOf({"abs(1/x)+y"}), ModelKind::ProxLinear, square2, budget).over));
  }

  void errorsKeepToTheirBounds() {
    for (unsigned seed = 0; seed < trials(90); ++seed) {
      const int dimension = 1 + static_cast<int>(seed % 3);
      RandomFormulas random(seed, dimension);
      const std::string formula = composite(random);
      for (const ModelKind kind : {ModelKind::Linear, ModelKind::ProxLinear, ModelKind::Piecewise})
        checkBound(formula, dimension, kind, random);
      const std::string nested = random.nested(2, &RandomFormulas::curved);
      checkBound(fmt::format("sin({})*abs({})", nested, random.curved()), dimension, ModelKind::Piecewise, random);
    }
  }

  void cutsHaveAMinimizerWithACertificate() {
    for (unsigned seed = 0; seed < trials(2000); ++seed) {
      RandomFormulas random(seed, 1 + static_cast<int>(seed % 3));
      std::vector<Cut> cuts(random.whole(1, 12));
      for (Cut& cut : cuts) cut = {0.5 * random.whole(-2, 2), random.point(3).array().round()};
      const double lambda = std::pow(10.0, random.whole(-3, 3));
      const CutMinimum found = minimizeCuts(cuts, lambda);
      Vec slope = Vec::Zero();
      for (size_t at = 0; at < found.active.size(); ++at) {
        const Cut& cut = cuts[found.active[at]];
        CHECK(found.weights[at] > -1e-12 && std::abs(cut.at(found.move) - found.level) < 1e-9, "seed {}", seed);
        slope += found.weights[at] * cut.slope;
      }
      CHECK(largest(slope + found.move / lambda) < 1e-9, "seed {}", seed);
      for (const Cut& cut : cuts) CHECK(cut.at(found.move) <= found.level + 1e-9, "seed {}", seed);
    }
  }

  void aSubproblemsMinimizerBeatsRandomPoints() {
    for (unsigned seed = 0; seed < trials(150); ++seed) {
      const int dimension = 1 + static_cast<int>(seed % 3);
      RandomFormulas random(seed, dimension);
      Statement statement{.formula = composite(random), .plus = seed % 4 == 0 ? "abs(x)/2" : ""};
      if (seed % 5 == 0) statement.subjectTo = {"x <= 0.25"};
      const auto problem = problemOf(statement, dimension);
      const ModelKind kind =
          std::array{ModelKind::ProxLinear, ModelKind::ProxLinear, ModelKind::Clipped, ModelKind::ProxGradient}.at(
              random.whole(0, 3));
      const Vec x = random.point(2);
      const double lambda = random.real(0.05, 2);
      Budget budget(5e6);
      const Vec p = modelStep(*problem, kind, x, lambda, -1, budget).points.back();
      const LocalModel model = localModel(*problem, kind, x, -1);
      const auto q = [&](const Vec& u) { return model.function->value(u) + (u - x).squaredNorm() / (2 * lambda); };
      CHECK(isFeasible(problem->constraints, p), "seed {}", seed);
      for (int trial = 0; trial < 100; ++trial) {
        const Vec u = p + random.point(std::pow(0.1, trial % 6));
        CHECK(!isFeasible(problem->constraints, u) || q(p) <= q(u) + 1e-11, "seed {}: {}", seed, statement.formula);
      }
    }
  }

  void theSaddleOfProxPointHasEigenvaluesZeroAndTwo() {
    const auto problem = problemOf({"abs(x)-y^2"});
    Budget budget;
    const auto step = [&](const Vec& x) { return modelStep(*problem, ModelKind::Exact, x, 0.25, 0, budget).points[0]; };
    const std::optional<FixedPoint> fixed = fixedPointNear(step, Vec(1.7, 0.1, 0), 2, 2);
    QVERIFY(fixed && fixed->point.isZero(0));
    QCOMPARE(fixed->eigenvalues, (std::vector<std::complex<double>>{0, 2}));
  }

  void findsTheMaxFunction() {
    Budget budget;
    const auto at = [&](const Statement& statement, double x) {
      return innerMaximum(*problemOf(statement), Vec(x, 0, 0), square2, budget);
    };
    QCOMPARE(at({.formula = "xy-y^2/2", .maxOver = "y"}, 30).point.y(), 30.0);
    QCOMPARE(at({.formula = "xy", .subjectTo = {"y^2 <= 2"}, .maxOver = "y"}, -3).value, 3 * std::sqrt(2.0));
    QCOMPARE(at({.formula = "xy", .maxOver = "y"}, 0.5).value, infinity);
    QCOMPARE(at({.formula = "xy", .maxOver = "y"}, 0).value, 0.0);
  }
};

QTEST_APPLESS_MAIN(ModelsTest)
#include "models_test.moc"
