#include "engine/calculus/proximal.h"

#include "engine/convex/min_norm.h"
#include "engine/dynamics/method.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

Proximal proxOf(const std::string& formula, const std::string& point, double lambda) {
  Budget budget;
  return proximalMap(*objectiveOf(formula, dimensionOf(point)), pointOf(point), lambda, budget);
}

Trajectory stepsOf(const std::string& formula, const std::string& start, int steps, const SettingValues& settings) {
  Budget budget(1e9);
  return runMethod(findMethod("prox-point"),
                   {problemOf({formula}, dimensionOf(start)), pointOf(start), steps, 0, settings}, budget);
}

struct ClosedForm {
  const char* formula;
  const char* point;
  double lambda;
  std::vector<Vec> prox;
  double value;
  bool certified = true;
};

using std::sqrt;

// clang-format off
const std::vector<ClosedForm> closedForms{
    {"abs(x)", "3", 1, {{2, 0, 0}}, 2.5},
    {"abs(x)", "0", 1, {{0, 0, 0}}, 0},
    {"abs(x)", "1", 1, {{0, 0, 0}}, 0.5},
    {"abs(x)", "1.00000005", 1, {{5e-8, 0, 0}}, 0.50000005},
    {"abs(x)", "0.99999995", 1, {{0, 0, 0}}, 0.49999995},
    {"7", "1,2", 1, {{1, 2, 0}}, 7},
    {"abs(x^2-1)", "0.2", 0.25, {{0.4, 0, 0}}, 0.92},
    {"abs(x^2-1)", "0.9", 0.25, {{1, 0, 0}}, 0.02},
    {"abs(x^2-1)", "0", 1, {{-1, 0, 0}, {1, 0, 0}}, 0.5},
    {"abs(x^2-1)", "1e-11", 1, {{1, 0, 0}}, 0.5},
    {"abs(x)-x^2/4", "1.5", 1, {{1, 0, 0}}, 0.875},
    {"-abs(x)", "0", 1, {{-1, 0, 0}, {1, 0, 0}}, -0.5},
    {"-abs(x)-abs(y)", "0,0", 2, {{-2, -2, 0}, {-2, 2, 0}, {2, -2, 0}, {2, 2, 0}}, -2},
    {"abs(x)-y^2", "0.1,1", 0.25, {{0, 2, 0}}, -1.98},
    {"abs(x)-y^2", "0.1,1", 0.499, {{0, 500, 0}}, -500 + 0.01 / 0.998},
    {"min(abs(x-2),abs(x)+0.5)+abs(y)", "0.2,0", 10, {{2, 0, 0}}, 0.162},
    {"(abs(x)+abs(y))^2-2*x^2", "0.1,1", 0.125, {{0, 0.8, 0}}, 0.84},
    {"max(x,y,z)", "1,1,0", 1, {{0.5, 0.5, 0}}, 0.75},
    {"max(x,y,z)", "0,0,0", 3, {{-1, -1, -1}}, -0.5},
    {"x^2-x*y+y^2+relu(z)", "0,0,0", 1, {{0, 0, 0}}, 0, false},
    {"abs(x^2+y^2-1)", "0.66,0.88", 1, {{0.6, 0.8, 0}}, 0.005},
    {"abs(x^2+y^2+z^2-9)", "1.1,2.2,2.2", 1, {{1, 2, 2}}, 0.045},
    // Kinks that coincide or crowd.
    {"abs(x)+abs(2*x)+abs(3*x)+abs(4*x)+abs(5*x)+y^2", "1,3", 1, {{0, 1, 0}}, 3.5},
    {"abs(x)+abs(y)+abs(x+y)+abs(x-y)+abs(x+2*y)+abs(2*x-y)", "1,0.5", 1, {{0, 0, 0}}, 0.625},
    {"max(max(-2*x-y,max(x+y,y-2*x)),y-abs(2*y-2*x))", "-0.25,0.79", 0.8, {{0, 0, 0}}, 0.429125},
    {"relu(x)-relu(-x)", "1", 1, {{0, 0, 0}}, 0.5},
    // Minima without curvature.
    {"cos(x)", "0", 1, {{0, 0, 0}}, 1, false},
    {"log(1+abs(x))", "1", 1, {{0, 0, 0}}, 0.5},
    // Cones.
    {"norm(x,y)", "3,4", 1, {{2.4, 3.2, 0}}, 4.5},
    {"norm(x-1,y-2)", "1.3,2.4", 1, {{1, 2, 0}}, 0.125},
    {"norm(x,y,z)", "0.1,0.2,0.2", 1, {{0, 0, 0}}, 0.045},
    {"norm(x,y)+z^2", "0.3,0.4,3", 1, {{0, 0, 1}}, 3.125},
    {"norm(x-z,y)", "1.2,0.1,1", 1, {{1.1, 0, 1.1}}, 0.015, false},
    // Tiny and huge scales.
    {"abs(x)", "3e-30", 1e-30, {{2e-30, 0, 0}}, 2.5e-30},
    {"abs(x)", "3e30", 1e30, {{2e30, 0, 0}}, 2.5e30},
    {"x", "0", 1e200, {{-1e200, 0, 0}}, -5e199, false},
    {"1e-20*abs(x^2-1)", "0.2", 0.25e20, {{0.4, 0, 0}}, 0.92e-20},
    {"1e20*abs(x^2-1)", "0.2", 0.25e-20, {{0.4, 0, 0}}, 0.92e20},
    {"1e9+abs(x)+abs(y)", "1.0001,0.5", 1, {{1e-4, 0, 0}}, 1e9 + 0.6251},
    {"abs(x-1)+(y-2)^2", "5,5", 1e12, {{1, 2, 0}}, 12.5e-12},
    // Thin wells far away.
    {"min(0,1e9*abs(x-1000)-1e6)", "0", 1, {{1000, 0, 0}}, -5e5},
    {"min(abs(x),1e8*norm(x-300,y+400)-2e5)", "0,0", 1, {{300, -400, 0}}, -75000},
    {"-100*exp(-1e12*(x-10)^2)", "0", 1, {{10, 0, 0}}, -50},
    // Domains, cusps and jumps.
    {"-log(x)", "-1", 2, {{1, 0, 0}}, 1},
    {"-log(x)", "3", 4, {{4, 0, 0}}, 0.125 - std::log(4)},
    {"x*log(x)", "2", 1, {{1, 0, 0}}, 0.5, false},
    {"sqrt(x)", "-1", 1, {{0, 0, 0}}, 0.5},
    {"x^1.5+y^2", "-1,3", 1, {{0, 1, 0}}, 3.5},
    {"sqrt(abs(x))+y^2", "0.5,3", 1, {{0, 1, 0}}, 3.125},
    {"sqrt(x^2-2)", "0.1", 1, {{sqrt(2), 0, 0}}, square(sqrt(2) - 0.1) / 2},
    {"sqrt(abs(x-y))", "1,1.2", 1, {{1.1, 1.1, 0}}, 0.01, false},
    {"sqrt(1-x^2-y^2)", "0.48,0.64", 1, {{0.6, 0.8, 0}}, 0.02, false},
    {"sqrt(x+y)", "-1,0.3", 1, {{-0.65, 0.65, 0}}, 0.1225, false},
    {"if(x>0,1,0)", "1", 1, {{0, 0, 0}}, 0.5},
};
// clang-format on

/// The least value on a grid, improved by random steps around the best point. It knows nothing about kinks.
double bruteForce(const std::function<double(const Vec&)>& function, int dimension, RandomFormulas& random) {
  double least = infinity;
  for (int start = 0; start < 12; ++start) {
    Vec best = Vec::Zero();
    double value = infinity;
    for (int trial = 0; trial < 1500 * dimension; ++trial) {
      const int zoom = trial - 300 * dimension;
      const Vec at = zoom < 0 ? random.point(8) : Vec(best + random.point(std::exp(-zoom / (70.0 * dimension))));
      if (const double here = function(at); here < value) std::tie(best, value) = std::pair(at, here);
    }
    least = std::min(least, value);
  }
  return least;
}

}  // namespace

class ProximalTest : public QObject {
  Q_OBJECT

 private slots:
  void matchesClosedForms_data() {
    QTest::addColumn<int>("row");
    for (int row = 0; row < std::ssize(closedForms); ++row)
      QTest::addRow("%s at %s, %g", closedForms[row].formula, closedForms[row].point, closedForms[row].lambda) << row;
  }

  void matchesClosedForms() {
    QFETCH(int, row);
    const ClosedForm& known = closedForms[row];
    const Proximal prox = proxOf(known.formula, known.point, known.lambda);
    CHECK(prox.points.size() == known.prox.size(), "{} points. {}", prox.points.size(), prox.note);
    for (const Vec& expected : known.prox) {
      const double scale = std::max(largest(expected), largest(pointOf(known.point)));
      const auto matches = [&](const Vec& found) { return largest(found - expected) <= 1e-10 * scale; };
      CHECK(std::ranges::any_of(prox.points, matches), "{} {}", textOf(prox.points.front()), prox.note);
    }
    CHECK(std::abs(prox.value - known.value) <= 1e-9 * std::abs(known.value), "{}", prox.value);
    QCOMPARE(prox.gradient.has_value(), known.prox.size() == 1);
    CHECK(prox.certified || !known.certified, "{}", prox.note);
    QCOMPARE(prox.note.empty(), prox.certified);
  }

  void findsWitnesses_data() {
    QTest::addColumn<QString>("point");
    QTest::addColumn<double>("lambda");
    QTest::newRow("abs(x)-y^2") << "0.1,1" << 1.0;
    QTest::newRow("abs(x)-y^2+0") << "0.1,1" << 0.5;
    QTest::newRow("-x^2") << "0" << 0.5001;
    QTest::newRow("x^3") << "1" << 0.001;
    QTest::newRow("-1e-40*x^4") << "0" << 1.0;
    QTest::newRow("-exp(x)") << "-5" << 0.1;
    QTest::newRow("x*y*z") << "0,0,0" << 0.1;
    QTest::newRow("100*(y-0.37*x)^2-x^2") << "0,1" << 1.0;
    QTest::newRow("y^2*(10*abs(x-3)-1)") << "0,0" << 1.0;
    QTest::newRow("log(x)") << "5" << 0.01;
    QTest::newRow("log(abs(x-3))+y^2") << "0,1" << 1.0;
    QTest::newRow("log(x^2+y^2)") << "1,1" << 1.0;
    QTest::newRow("log(abs(x^2+y^2-1))") << "2,1" << 1.0;
    QTest::newRow("1/x") << "2" << 1.0;
    QTest::newRow("tan(x)") << "0" << 0.1;
  }

  void findsWitnesses() {
    QFETCH(QString, point);
    QFETCH(double, lambda);
    const Proximal prox = proxOf(QTest::currentDataTag(), point.toStdString(), lambda);
    CHECK(prox.unbounded, "{} {}", prox.value, prox.note);
    QVERIFY(prox.value == -infinity && prox.points.empty() && !prox.gradient && !prox.note.empty());
  }

  void doesNotCallADeepValleyUnbounded() {
    for (const char* formula : {"max(-x^4,-1e60)", "1e-20*x^4-x^2", "-1e150*tanh(x)", "abs(x)-x^2/2", "sin(x)/x"})
      CHECK(!proxOf(formula, "0.5", 1).unbounded, "{}", formula);
  }

  void saysWhenMinimizersFillACurve() {
    for (const char* formula : {"-norm(x,y)", "abs(x^2+y^2-1)"}) {
      const Proximal prox = proxOf(formula, "0,0", 1);
      CHECK(prox.note.find("curve") != std::string::npos && !prox.gradient, "{}: {}", formula, prox.note);
      for (const Vec& point : prox.points) CHECK(std::abs(point.norm() - 1) < 1e-9, "{}", textOf(point));
    }
    const Proximal segment = proxOf("abs(x^2-1)", "0", 0.5);
    CHECK(segment.note.find("curve") != std::string::npos, "{}", segment.note);
    QCOMPARE(segment.value, 1.0);
  }

  void doesNotCertifyWhatItCannotProve() {
    QVERIFY(!proxOf("-1e-250*x^3", "1", 1).certified);
    QVERIFY(!proxOf("if(x>0,0,1)", "-0.5", 1).certified);
    Budget little(100);
    const Proximal hurried = proximalMap(*objectiveOf("sin(9*x)*cos(7*y)"), Vec(1, 2, 0), 5, little);
    QVERIFY(!hurried.certified && !hurried.note.empty() && !hurried.points.empty());
  }

  void keepsTheGradientsDigitsForATinyLambda() {
    QCOMPARE(proxOf("abs(x)", "3", 1).gradient->x(), 1.0);
    QCOMPARE(proxOf("abs(x)", "3", 1e-14).gradient->x(), 1.0);
  }

  void refusesBadInput() {
    for (const double lambda : {0.0, -1.0, infinity, undefined})
      QVERIFY(refusal([&] { proxOf("abs(x)", "1", lambda); }).find("positive") != std::string::npos);
    QVERIFY(refusal([] { proxOf("sqrt(-1-x^2)", "1", 1); }).find("No point") != std::string::npos);
  }

  void isNeverBeatenByBruteForce() {
    for (unsigned seed = 0; seed < 150; ++seed) {
      const int dimension = 1 + static_cast<int>(seed % 3);
      RandomFormulas random(seed, dimension);
      std::string formula = random.nested(3, seed % 2 == 0 ? &RandomFormulas::linear : &RandomFormulas::curved);
      if (seed % 10 == 1) formula += "+2*norm(" + random.curved() + ",x-1)";
      const auto objective = objectiveOf(formula, dimension);
      const Vec point = random.point(2);
      const double lambda = std::exp(random.real(-3, 0));
      const auto penalized = [&](const Vec& at) {
        return objective->value(at) + (at - point).squaredNorm() / (2 * lambda);
      };
      Budget budget;
      const Proximal prox = proximalMap(*objective, point, lambda, budget);
      const std::string what = fmt::format("{} at {}, lambda {}. {}", formula, textOf(point), lambda, prox.note);
      CHECK(seed % 2 == 1 || prox.certified, "{}", what);
      if (prox.unbounded) continue;
      CHECK(prox.value <= bruteForce(penalized, dimension, random) + 1e-11 * (1 + std::abs(prox.value)), "{}", what);
      for (const Vec& found : prox.points) {
        CHECK(std::abs(penalized(found) - prox.value) <= 1e-11 * (1 + std::abs(prox.value)), "{}", what);
        // Values show only half the digits of a point. The condition (point − prox) / lambda ∈ ∂f(prox) shows all.
        const Site site{found, Vec::Constant(1e-12 * (1 + largest(found)))};
        Subdifferential set = objective->germAt(site)->clarke();
        for (Vec& gradient : set.vertices) gradient += (found - point) / lambda;
        CHECK(largest(minNorm(set.vertices).point) <= (set.curved ? 1e-2 : 1e-9) * (1 + largest(found)), "{}", what);
      }
    }
  }

  void stepsToProximalPoints() {
    const Trajectory run = stepsOf("abs(x)-y^2", "1,0.1", 5, {{"step", "0.25"}});
    QCOMPARE(run.status, Status::Finished);
    QVERIFY(largest(run.points.back() - Vec(0, 3.2, 0)) < 1e-12);
    QVERIFY(run.certified);
    const Trajectory damped = stepsOf("abs(x)-y^2", "1,0.1", 1, {{"step", "0.25"}, {"damping", "0.25"}});
    QVERIFY(largest(damped.points.back() - Vec(0.9375, 0.125, 0)) < 1e-12);
    const Trajectory plain = stepsOf("abs(x)", "3", 5, {{"step", "k"}});
    QVERIFY(plain.points.back().isZero(0) && plain.unique && plain.note.empty());
  }

  void saysWhenAStepIsAChoiceOrImpossible() {
    const Trajectory choice = stepsOf("-abs(x)", "0", 2, {{"step", "1"}});
    QVERIFY(!choice.unique && choice.note.find("several") != std::string::npos);
    QCOMPARE(choice.points.back().x(), 2.0);
    const Trajectory none = stepsOf("abs(x)-y^2", "1,0.1", 5, {{"step", "1"}});
    QCOMPARE(none.status, Status::Diverged);
    QVERIFY(none.points.size() == 1 && none.note.find("no proximal point") != std::string::npos);
  }
};

QTEST_APPLESS_MAIN(ProximalTest)
#include "proximal_test.moc"
