#include "engine/calculus/nearest.h"
#include "engine/calculus/proximal.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

std::shared_ptr<const Problem> over(const std::string& formula, const std::string& set, int dimension = 2) {
  return problemOf({.formula = formula, .subjectTo = split(set, ';')}, dimension);
}

const std::vector<std::string> sets{"x^2+y^2<=1",
                                    "x^2+y^2>=1",
                                    "x^2+y^2=1",
                                    "norm(x,y)<=1",
                                    "norm(x,y)=1",
                                    "abs(x)+abs(y)<=1",
                                    "max(abs(x),abs(y))<=1",
                                    "max(abs(x),abs(y))>=1",
                                    "abs(x)+abs(y)=1",
                                    "-1<=x<=0.5;0<=y<=1",
                                    "x^2/4+4y^2<=1",
                                    "y=x^2",
                                    "y>=sin(3x)",
                                    "x^2+y^2<=2;(x-1)^2+y^2>=1",
                                    "x+y=1;x>=0;y>=0",
                                    "x y>=0.25"};

double penalized(const Problem& problem, const Vec& at, const Vec& point, double lambda) {
  return problem.whole->value(at) + (at - point).squaredNorm() / (2 * lambda);
}

/// Points of X from a grid, and from each change of a constraint's sign along its lines.
std::vector<Vec> samplesOf(const Problem& problem) {
  std::vector<Vec> samples;
  for (int cell = 0; cell < 120 * 120; ++cell) {
    const Vec corner = Eigen::Vector3i(cell % 120, cell / 120, 0).cast<double>() / 20 - Vec(3.0113, 3.0071, 0);
    samples.push_back(corner);
    for (const Constraint& constraint : problem.constraints) {
      for (const int axis : {0, 1}) {
        std::array<Vec, 2> ends{corner, corner + Vec::Unit(axis) / 20};
        const auto side = [&](const Vec& at) { return constraint.function->value(at) > 0; };
        if (side(ends[0]) == side(ends[1])) continue;
        for (int halving = 0; halving < 60; ++halving) {
          const Vec middle = (ends[0] + ends[1]) / 2;
          ends[side(middle) == side(corner) ? 0 : 1] = middle;
        }
        samples.push_back(ends[0]);
      }
    }
  }
  std::erase_if(samples, [&](const Vec& at) { return !isFeasible(problem.constraints, at); });
  return samples;
}

}  // namespace

class ConstraintsTest : public QObject {
  Q_OBJECT
 private slots:
  static void feasibilityRespectsRounding() {
    QVERIFY(isFeasible(over("x", "x^2+y^2=1")->constraints, {0.6, 0.8, 0}));
    QVERIFY(isFeasible(over("x", "x+y<=0.3")->constraints, {0.1, 0.2, 0}));
    QVERIFY(!isFeasible(over("x", "x<=0")->constraints, {1e-300, 1, 0}));
    QVERIFY(!isFeasible(over("x", "log(x)<=0")->constraints, {-1, 0, 0}));
    const Vec snapped = requireFeasible(*over("x", "x^2+y^2=1"), {0.7071067812, 0.7071067812, 0}, "start").point;
    QVERIFY(std::abs(snapped.norm() - 1) < 1e-15);
  }

  static void refusalsNameTheCause() {
    const auto message = [](const char* set) {
      return refusal([&] { requireFeasible(*over("x", set), {2, 0, 0}, "start"); });
    };
    CHECK(message("y<=5;x<=1").find("x <= 1") != std::string::npos, "{}", message("y<=5;x<=1"));
    for (const char* set :
         {"x^2+y^2<=-1", "x+y<=0;x+y>=1", "x^2+y^2<=1;(x-3)^2+y^2<=1", "1<=0", "x^2+y^2=1;norm(x,y)=2"})
      CHECK(message(set).find("empty") != std::string::npos, "{}: {}", set, message(set));
  }

  static void shortestVectorsMatchClosedForms() {
    const std::vector<std::tuple<const char*, const char*, const char*, Vec>> cases{
        {"-x-y", "x^2+y^2<=1", "1,0", {0, -1, 0}},        {"x-y", "x^2+y^2<=1", "1,0", {1, -1, 0}},
        {"x-y", "x^2+y^2=1", "1,0", {0, -1, 0}},          {"-2x-y", "abs(x)+abs(y)<=1", "1,0", {0, 0, 0}},
        {"-x-3y", "abs(x)+abs(y)<=1", "1,0", {1, -1, 0}}, {"abs(y)-x-3y", "x<=1", "1,0", {0, -2, 0}},
        {"-x", "y>=1000x;y<=0", "0,0", {0, 0, 0}},        {"norm(x,y)-3x-4y", "y<=0", "0,0", {-2, 0, 0}}};
    for (const auto& [formula, set, at, expected] : cases) {
      const auto problem = over(formula, set, dimensionOf(at));
      const Vec found = minNormOver(*problem->whole, problem->constraints, Site::at(pointOf(at))).point;
      CHECK((found - expected).norm() <= 1e-7 * expected.norm(), "{} on {}: {}", formula, set, textOf(found));
    }
    const auto round = over("-3x-4y+z", "norm(x,y)<=z", 3);
    QVERIFY((minNormOver(*round->whole, round->constraints, Site::at(Vec::Zero())).point - Vec(-1.2, -1.6, -2)).norm() <
            1e-4);
    QVERIFY(!normalCone(over("x", "x^2<=0")->constraints, Site::at(Vec::Zero())).qualified);
  }

  static void nearestPointsMatchClosedForms() {
    const std::vector<std::tuple<const char*, const char*, Vec>> cases{
        {"x^2+y^2<=1", "3,4", {0.6, 0.8, 0}},
        {"x^2+y^2<=1", "3e8,4e8", {0.6, 0.8, 0}},
        {"x^2+y^2<=1e-16", "3,4", {0.6e-8, 0.8e-8, 0}},
        {"x^2+y^2>=1", "0.003,0.004", {0.6, 0.8, 0}},
        {"norm(x,y)=1", "0.3,0.4", {0.6, 0.8, 0}},
        {"abs(x)+abs(y)<=1", "3,0.5", {1, 0, 0}},
        {"max(abs(x),abs(y),abs(z))<=1", "3,-2,0.5", {1, -1, 0.5}},
        {"max(abs(x),abs(y))>=1", "0.2,-0.3", {0.2, -1, 0}},
        {"x+y+z=1;x>=0;y>=0;z>=0", "1,0.5,-1", {0.75, 0.25, 0}},
        {"x^2+y^2+z^2=1;z=0", "3,4,1", {0.6, 0.8, 0}},
        {"norm(x,y)<=z", "1,0,-2", {0, 0, 0}},
        {"y=x^2", "0,1.5", {-1, 1, 0}},
        {"x^2>=1", "0.1", {1, 0, 0}}};
    for (const auto& [set, at, expected] : cases) {
      Budget budget;
      const Vec found = nearestFeasible(*over("x", set, dimensionOf(at)), pointOf(at), budget);
      CHECK((found - expected).norm() <= 1e-9 * expected.norm() + 1e-20, "{} from {}: {}", set, at, textOf(found));
    }
  }

  static void proximalPointsMatchClosedForms() {
    const std::vector<std::tuple<const char*, const char*, const char*, Vec>> cases{
        {"x+y", "x^2+y^2<=1", "-2,-3", {-0.6, -0.8, 0}},
        {"-x^4", "-1<=x<=2", "0.5", {2, 0, 0}},
        {"abs(y)", "x^2+y^2=1", "0.5,0.4", {1, 0, 0}},
        {"abs(x)+abs(y)", "abs(x)+abs(y)<=1", "3,2.5", {0.75, 0.25, 0}},
        {"norm(x,y)", "x^2+y^2>=1", "0.3,0.4", {0.6, 0.8, 0}},
        {"-1/x", "x>=3", "0", {3, 0, 0}}};
    for (const auto& [formula, set, at, expected] : cases) {
      const auto problem = over(formula, set, dimensionOf(at));
      Budget budget;
      const Proximal prox = proximalMap(*problem->whole, pointOf(at), 1, budget, problem->constraints);
      CHECK(prox.certified && prox.points.size() == 1 && (prox.points[0] - expected).norm() < 1e-10, "{} on {}: {}",
            formula, set, prox.note);
    }
  }

  // No sample of X is better, and the optimality condition holds.
  static void randomProximalAndNearestPointsAreGlobal() {
    unsigned seed = 0;
    for (const std::string& set : sets) {
      const auto plain = over("0", set);
      const std::vector<Vec> samples = samplesOf(*plain);
      for (unsigned trial = 0; trial < trials(12); ++trial) {
        RandomFormulas random(++seed, 2);
        const bool projecting = trial % 2 == 0;
        const std::string formula = projecting ? "0" : random.nested(2, &RandomFormulas::linear);
        const auto problem = over(formula, set);
        const Vec point = random.point(2);
        Budget budget;
        const Vec found = projecting
                              ? nearestFeasible(*problem, point, budget)
                              : proximalMap(*problem->whole, point, 0.3, budget, problem->constraints).points.at(0);
        const std::string what = fmt::format("{} on {} from {}: {}", formula, set, textOf(point), textOf(found));
        CHECK(isFeasible(problem->constraints, found), "{}", what);
        const double value = penalized(*problem, found, point, 0.3);
        CHECK(std::ranges::none_of(samples,
                                   [&](const Vec& at) { return penalized(*problem, at, point, 0.3) < value - 1e-10; }),
              "{}", what);
        const Site site{found, Vec(1e-13, 1e-13, 0)};
        std::vector<Vec> slopes = problem->whole->germAt(site)->clarke().vertices;
        for (Vec& slope : slopes) slope += (found - point) / 0.3;
        CHECK(minNormOver(slopes, normalCone(problem->constraints, site)).point.norm() < 1e-8, "{}", what);
      }
    }
  }
};

QTEST_APPLESS_MAIN(ConstraintsTest)
#include "constraints_test.moc"
