#include <hwy/targets.h>

#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

struct Operation {
  const char* formula;
  double (*reference)(double x, double y);
};

// One table drives the tests of every evaluator. The references use the standard library, which the engine does not.
// clang-format off
const std::vector<Operation> operations{
    {"x*y-x/y", [](double x, double y) { return x * y - x / y; }},
    {"-x^3+y^-2", [](double x, double y) { return -std::pow(x, 3) + std::pow(y, -2); }},
    {"x^1.7+y", [](double x, double y) { return std::pow(x, 1.7) + y; }},
    {"x^y", [](double x, double y) { return std::pow(x, y); }},
    {"sqrt(x+y)", [](double x, double y) { return std::sqrt(x + y); }},
    {"exp(xy)", [](double x, double y) { return std::exp(x * y); }},
    {"log(x)+log10(y)", [](double x, double y) { return std::log(x) + std::log10(y); }},
    {"sin(3x)cos(2y)", [](double x, double y) { return std::sin(3 * x) * std::cos(2 * y); }},
    {"tan(x)+atan(xy)", [](double x, double y) { return std::tan(x) + std::atan(x * y); }},
    {"sinh(x)cosh(y)+tanh(xy)", [](double x, double y) { return std::sinh(x) * std::cosh(y) + std::tanh(x * y); }},
    {"softplus(3x)+sigmoid(xy)", [](double x, double y) { return std::log1p(std::exp(3 * x)) + 1 / (1 + std::exp(-x * y)); }},
    {"norm(x,2y)", [](double x, double y) { return std::hypot(x, 2 * y); }},
    {"(|x|^1.5+2|y|^1.5)^(1/1.5)", [](double x, double y) { return std::pow(std::pow(std::abs(x), 1.5) + 2 * std::pow(std::abs(y), 1.5), 1 / 1.5); }},
    {"sqrt(x^2+xy+y^2)", [](double x, double y) { return std::sqrt(x * x + x * y + y * y); }},
    {"abs(xy-1)+max(x,y^2)-min(x,y,1)", [](double x, double y) { return std::abs(x * y - 1) + std::max(x, y * y) - std::min({x, y, 1.0}); }},
    {"max(log(x),y)", [](double x, double y) { return x > 0 ? std::max(std::log(x), y) : std::nan(""); }},
    {"if(x<y,x^2,sqrt(x))", [](double x, double y) { return x < y ? x * x : std::sqrt(x); }},
    {"x sqrt(abs(x))+y", [](double x, double y) { return x * std::sqrt(std::abs(x)) + y; }},
    {"norm(relu(x),relu(y))", [](double x, double y) { return std::hypot(std::max(x, 0.0), std::max(y, 0.0)); }}};
// clang-format on

bool same(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }
bool near(double a, double b, double tolerance) {
  return same(a, b) || std::abs(a - b) <= tolerance * (1 + std::abs(b));
}

template <class Check>
void forEachPoint(const Check& check) {
  for (const Operation& operation : operations) {
    const auto objective = objectiveOf(operation.formula);
    RandomFormulas random(2, 2);
    for (int trial = 0; trial < 200 && !QTest::currentTestFailed(); ++trial)
      check(operation, *objective, random.point(2), random);
  }
}

}  // namespace

class TapeTest : public QObject {
  Q_OBJECT
 private slots:
  static void valuesMatchTheStandardLibrary() {
    forEachPoint([](const Operation& operation, const Objective& objective, const Vec& p, RandomFormulas&) {
      CHECK(near(objective.value(p), operation.reference(p.x(), p.y()), 1e-13), "{} at {}", operation.formula,
            textOf(p));
    });
  }

  static void derivativesMatchDifferences() {
    forEachPoint([](const Operation& operation, const Objective& objective, const Vec& p, RandomFormulas&) {
      if (std::isnan(objective.value(p)) || p.head<2>().cwiseAbs().minCoeff() < 0.01) return;
      const auto f = [&](const Vec& q) { return operation.reference(q.x(), q.y()); };
      for (const int axis : {0, 1}) {
        const Vec h = 1e-6 * Vec::Unit(axis);
        CHECK(near(objective.subgradient(p).gradient[axis], (f(p + h) - f(p - h)) / 2e-6, 1e-5), "{} at {}",
              operation.formula, textOf(p));
        const Vec change = (objective.subgradient(p + h).gradient - objective.subgradient(p - h).gradient) / 2e-6;
        CHECK((objective.hessian(p, {}).col(axis) - change).norm() <= 1e-5 * (1 + change.norm()), "{} at {}",
              operation.formula, textOf(p));
      }
    });
  }

  static void intervalsHoldEveryValueAndSlope() {
    forEachPoint([](const Operation& operation, const Objective& objective, const Vec& p, RandomFormulas& random) {
      const Vec reach = random.point(1).cwiseAbs2();
      Enclosure enclosure;
      objective.enclose(Box{p, p}.grown(reach), {}, enclosure);
      const Dual<Interval>& bounds = enclosure.functions.back();
      for (int trial = 0; trial < 10; ++trial) {
        const Vec q = p + reach.cwiseProduct(random.point(1));
        const double value = objective.value(q);
        CHECK(std::isnan(value) ? bounds.value.partial : bounds.value.contains(value), "{} at {}", operation.formula,
              textOf(q));
        if (bounds.value.partial) continue;
        const Vec gradient = objective.subgradient(q).gradient;
        CHECK(bounds.slope[0].contains(gradient.x()) && bounds.slope[1].contains(gradient.y()), "{} at {}",
              operation.formula, textOf(q));
      }
    });
  }

  static void lanesMatchPointsOnEveryInstructionSet() {
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      for (const Operation& operation : operations) {
        const auto objective = objectiveOf(operation.formula);
        Field field{.box = {Vec(-2, -1.5, 0), Vec(2, 2.5, 0)}, .counts = {37, 29, 1}, .withGradient = true};
        objective->sample(field);
        for (int at = 0; at < field.size(); ++at) {
          const Vec p = field.point(at);
          CHECK(same(field.values[at], objective->value(p)), "{} at {}", operation.formula, textOf(p));
          Vec expected = Vec::Constant(undefined);
          if (refusal([&] { expected = objective->subgradient(p).gradient; }) != "accepted" &&
              !std::isnan(field.values[at]))
            continue;
          CHECK(near(field.gradient[0][at], expected.x(), 1e-12) && near(field.gradient[1][at], expected.y(), 1e-12),
                "{} at {}", operation.formula, textOf(p));
        }
      }
    }
    hwy::SetSupportedTargetsForTest(0);
  }

  static void lanesOnAKinkGiveATrueSubgradient() {
    Field field{.box = {Vec(-3, -1, -1), Vec(3, 1, 1)}, .counts = {256, 256, 3}, .withGradient = true};
    objectiveOf("relu(z)-relu(-z)+abs(x+3y)-10abs(0.1x+0.3y)", 3)->sample(field);
    for (int at = 0; at < field.size(); ++at) {
      const Vec gradient(field.gradient[0][at], field.gradient[1][at], field.gradient[2][at]);
      CHECK((gradient - Vec::UnitZ()).norm() < 1e-14 && near(field.values[at], field.point(at).z(), 1e-14), "{}",
            textOf(field.point(at)));
    }
  }
};

QTEST_APPLESS_MAIN(TapeTest)
#include "tape_test.moc"
