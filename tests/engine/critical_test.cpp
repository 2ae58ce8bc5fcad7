// Qt defines it away, and the tape uses the name.
#undef slots

#include "engine/geometry/critical.h"

#include <algorithm>

#include "engine/dynamics/method.h"
#include "engine/dynamics/stable_set.h"
#include "engine/geometry/identification.h"
#include "engine/geometry/judge.h"
#include "engine/geometry/local_geometry.h"
#include "engine/geometry/piece_text.h"
#include "engine/geometry/pieces.h"
#include "engine/geometry/tracing.h"
#include "engine/problem/feasible.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

Box cube(int dimension, double lo = -2, double hi = 2.25) {
  Box box;
  box.lo.head(dimension).setConstant(lo);
  box.hi.head(dimension).setConstant(hi);
  return box;
}

std::shared_ptr<const Problem> problemWith(const std::string& formula, int dimension,
                                           const std::string& constraint = "") {
  Statement statement{formula};
  if (!constraint.empty()) statement.subjectTo = {constraint};
  return problemOf(statement, dimension);
}

Critical criticalIn(const Problem& problem, const Box& box) {
  Budget budget(2e9);
  return findCritical(problem, box, budget);
}

Critical criticalOf(const std::string& formula, int dimension) {
  return criticalIn(*problemWith(formula, dimension), cube(dimension));
}

/// "minimum (0, 1); curve", with nine digits.
std::string summaryOf(const Critical& critical, int dimension) {
  std::vector<std::string> parts;
  parts.reserve(critical.points.size());
  for (const CriticalPoint& point : critical.points)
    parts.push_back(fmt::format("{} {}", nameOf(point.kind), pointText(coordinatesOf(point.site.point, dimension), 9)));
  parts.insert(parts.end(), critical.curves.size(), "curve");
  parts.insert(parts.end(), critical.regions.size(), "region");
  parts.insert(parts.end(), critical.spurious.points.size() + critical.spurious.curves.size(), "spurious");
  parts.insert(parts.end(), critical.complete ? 0 : 1, "cut short");
  return fmt::format("{}", fmt::join(parts, "; "));
}

LocalGeometry geometryOf(const std::string& formula, const std::string& point) {
  Budget budget;
  const int dimension = dimensionOf(point);
  return geometryAt(Arrangement(*problemWith(formula, dimension)), Site::at(pointOf(point)), {cube(dimension).size()},
                    budget);
}

bool isListed(const Critical& critical, const Vec& point, const Box& box) {
  const Scale scale{box.size()};
  return std::ranges::any_of(critical.points,
                             [&](const CriticalPoint& own) { return scale.distance(own.site.point, point) < 1e-6; }) ||
         std::ranges::any_of(critical.curves,
                             [&](const CriticalCurve& curve) { return liesOn(curve.points, point, scale); }) ||
         std::ranges::any_of(critical.regions, [&](const CriticalRegion& region) {
           return region.bounds.grown(box.size() / 16).contains(point);
         });
}

}  // namespace

class CriticalTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void closedForms() {
    const std::vector<std::tuple<std::string, int, std::string>> cases{
        {"x^3-3x^2+3x-1", 1, "other (1)"},
        {"x^3-3e-12x", 1, "maximum (-1e-06); minimum (1e-06)"},
        {"1e-30*abs(x^2-1)", 1, "minimum (-1); maximum (0); minimum (1)"},
        {"2*max(0,1e-7-abs(x-1))-x", 1, "minimum (0.9999999); maximum (1)"},
        {"tanh(30x)", 1, ""},
        {"1/x+x", 1, "maximum (-1); minimum (1)"},
        {"sqrt(abs(x))", 1, ""},
        {"(x+2)^2", 1, "minimum (-2)"},
        {"abs(x)+abs(x-1e-6)", 1, "region"},
        {"relu(x)-relu(-x)", 1, "spurious"},
        {"x^4+y^4", 2, "minimum (0, 0)"},
        {"x^3-3x*y^2", 2, "other (0, 0)"},
        {"(y-x^2)*(y-2x^2)", 2, "other (0, 0)"},
        {"abs(x)-y^4", 2, "other (0, 0)"},
        {"x^2-1e-12y^2", 2, "strict-saddle (0, 0)"},
        {"abs(x)^3+x^2-y^2", 2, "strict-saddle (0, 0)"},
        {"relu(x)^2+x^2-y^2", 2, "other (0, 0)"},
        {"2*abs(y-x^2)-y", 2, "active-strict-saddle (0, 0)"},
        {"abs(y-x^2)+abs(y+x^2)-3x^2", 2, "other (0, 0)"},
        {"abs(x)+abs(y)+abs(x+y)+abs(x-y)+abs(x+2y)+abs(2x+y)", 2, "minimum (0, 0)"},
        {"-norm(x-0.3,y)", 2, "maximum (0.3, 0)"},
        {"abs(x^2+y^2-1e-8)", 2, "maximum (0, 0); curve"},
        {"(x*y)^2", 2, "curve; curve"},
        {"abs(x^2-1)+2*abs(x*y-1)+abs(y^2-1)", 2, "minimum (-1, -1); minimum (1, 1); curve"},
        {"hinge(x+y)+hinge(x-y)", 2, "region"},
        {"norm(x,y)-z^2", 3, "active-strict-saddle (0, 0, 0)"},
        {"abs(x^2+y^2+z^2-1)", 3, "maximum (0, 0, 0); region"}};
    for (const auto& [formula, dimension, expected] : cases) {
      const std::string found = summaryOf(criticalOf(formula, dimension), dimension);
      CHECK(found == expected, "{}: {}", formula, found);
    }
  }

  void curvesEndWhereTheyShould() {
    const std::vector<Vec> segment = criticalOf("abs(x^2-1)+2*abs(x*y-1)+abs(y^2-1)", 2).curves.at(0).points;
    for (const Vec& point : segment) QVERIFY(std::abs(point.x() + point.y()) < 1e-12);
    QVERIFY(std::abs(std::abs(segment.front().x() - segment.back().x()) - 2) < 1e-7);
    const std::vector<Vec> circle = criticalOf("abs(x^2+y^2-1)", 2).curves.at(0).points;
    QVERIFY(circle.front() == circle.back());
    for (const Vec& point : circle) QVERIFY(std::abs(point.norm() - 1) < 1e-12);
    QVERIFY(criticalOf("relu(x-0.3)", 1).regions.at(0).bounds == cube(1, -2, 0.3));
  }

  void kindsAreRelativeToTheFeasibleSet() {
    const auto summary = [](const std::string& formula, const std::string& constraint) {
      return summaryOf(criticalIn(*problemWith(formula, 2, constraint), cube(2)), 2);
    };
    QCOMPARE(summary("3x+4y", "x^2+y^2<=1"), "minimum (-0.6, -0.8)");
    QCOMPARE(summary("3x+4y", "x^2+y^2=1"), "minimum (-0.6, -0.8); maximum (0.6, 0.8)");
    QCOMPARE(summary("3x+4y", "x^2+y^2>=1"), "active-strict-saddle (0.6, 0.8)");
    // The constraint has no slope at these points.
    QCOMPARE(summary("x+y", "xy=0"), "other (0, 0)");
    QCOMPARE(summary("x", "y^2<=x^3"), "minimum (0, 0)");
    QCOMPARE(summary("-x", "y^2<=x^3"), "");
    QCOMPARE(summary("x+y^2", "x^3>=0"), "minimum (0, 0)");
    QCOMPARE(summary("y^2-x", "x^3>=0"), "");
    const auto onCone = [](const char* formula) {
      return summaryOf(criticalIn(*problemOf({.formula = formula, .subjectTo = {"x^2+y^2<=z^2", "z>=0"}}, 3), cube(3)),
                       3);
    };
    QCOMPARE(onCone("z+x/2"), "minimum (0, 0, 0)");
    QCOMPARE(onCone("z+2x"), "");
    QCOMPARE(summary("x^2+(y-3)^2", "abs(x)+abs(y)<=1"), "minimum (0, 1)");
  }

  void denseRootsAreNoCurve() {
    const Critical critical = criticalOf("sin(1/x)+y^2", 2);
    QVERIFY(critical.curves.empty() && !critical.points.empty() && !critical.complete);
  }

  void underflowIsNoCriticalSet() {
    for (const char* formula : {"x^1000+y^2", "x^(1e9)+0y", "exp(-1/(x^2+y^2+0.001))"})
      CHECK(summaryOf(criticalOf(formula, 2), 2) == "cut short", "{}", formula);
    QCOMPARE(summaryOf(criticalOf("|x|^999.5+|y|", 2), 2), "minimum (0, 0); cut short");
    QCOMPARE(summaryOf(criticalOf("x^40+y^2", 2), 2), "minimum (0, 0)");
  }

  void cuspsAndNarrowValleysAreOneCurve() {
    for (const char* formula : {"|x^2-y^3|", "|y^2-x^5|", "|(x-y)^2-(x+y-0.3)^3|", "log(y^2+1e-7)"})
      CHECK(summaryOf(criticalOf(formula, 2), 2) == "curve", "{}", formula);
  }

  void roundingBesideAFlatTipIsNoCriticalPoint() {
    const auto problem = problemWith("norm(x^3*y^2, |y|-sin(x))", 2);
    const Arrangement arrangement(*problem);
    Budget budget;
    const Judge judge{arrangement, cube(2), budget};
    for (const double x : {0.004, 0.0145952298})
      QVERIFY(judge(computedSite(Vec(x, std::sin(x), 0))) == Judge::Verdict::No);
    QVERIFY(judge(Site::at(Vec::Zero())) == Judge::Verdict::Clarke);
  }

  void singularBoundariesAreSearchedOrAdmitted() {
    const std::string distance = "(x-1)^2+(y-1)^2+(z-1)^2";
    const Critical planes = criticalIn(*problemWith(distance, 3, "xyz = 0"), cube(3));
    QVERIFY(planes.curves.empty());
    QCOMPARE(planes.points.size(), 7U);
    QVERIFY(planes.points.front().site.point.isZero(0));
    QVERIFY(!criticalIn(*problemWith(distance, 3, "x^2 = y^2"), cube(3)).complete);
    QCOMPARE(summaryOf(criticalIn(*problemWith("x^1.5", 1, "x >= 0"), cube(1)), 1), "minimum (0)");
  }

  void aJunctionOfManyKinksIsClassified() {
    std::string table = "a\n";
    for (int k = 0; k < 600; ++k) table += fmt::format("{}\n", (k + 0.3) / 200);
    for (const std::string sign : {"", "-"}) {
      const auto problem = problemOf({.formula = sign + "mean(|x cos(a) + y sin(a)|)", .data = {table}});
      QCOMPARE(summaryOf(criticalIn(*problem, cube(2)), 2), sign.empty() ? "minimum (0, 0)" : "maximum (0, 0)");
    }
  }

  void aSmallBudgetIsAdmitted() {
    Budget little(1e7);  // Each of this one's many roots is dear to classify.
    QVERIFY(!findCritical(*problemWith("exp(log(norm(1e-9,x)))", 3), cube(3), little).complete);
    Budget budget(1e5);
    QVERIFY(!findCritical(*problemWith("sin(40x)*sin(40y)", 2), cube(2), budget).complete);
  }

  /// The flow is the independent reference: it comes to rest at critical points, and never leaves a minimum's side.
  void flowsRestOnlyAtListedPoints() {
    int rests = 0;
    for (unsigned seed = 0; seed < trials(24); ++seed) {
      const int dimension = 1 + static_cast<int>(seed % 3);
      RandomFormulas random(seed, dimension);
      const std::string first = random.nested(2, seed % 2 == 0 ? &RandomFormulas::curved : &RandomFormulas::linear);
      const std::string formula =
          fmt::format("abs({})+abs{}+(x^2+{}^2)/4", first, random.curved(), "xyz"[dimension - 1]);
      const std::shared_ptr<const Problem> problem = problemWith(formula, dimension);
      const Box box = cube(dimension);
      const Critical critical = criticalIn(*problem, box);
      CHECK(critical.complete, "{}", formula);
      const auto slopeAt = [&](const Vec& point) {
        return problem->whole->germAt({point, 1e-12 * box.size()})->clarke().minNorm.norm();
      };
      for (const CriticalPoint& point : critical.points) {
        CHECK(slopeAt(point.site.point) < 1e-8, "{} at {}", formula, textOf(point.site.point));
        for (int trial = 0; trial < 50; ++trial) {
          const double rise = problem->whole->value(point.site.point + random.point(1e-5)) - point.value;
          CHECK(point.kind != CriticalKind::Minimum || rise > -1e-13, "{} at {}", formula, textOf(point.site.point));
          CHECK(point.kind != CriticalKind::Maximum || rise < 1e-13, "{} at {}", formula, textOf(point.site.point));
        }
      }
      for (int trial = 0; trial < 4; ++trial) {
        Budget budget(2e7);
        const Vec end = runMethod(findMethod("flow"), {problem, random.point(2), 0, 200}, budget).points.back();
        if (!box.contains(end) || slopeAt(end) > 1e-11) continue;
        ++rests;
        CHECK(isListed(critical, end, box), "{} at {}: {}", formula, textOf(end), summaryOf(critical, dimension));
      }
    }
    QVERIFY(rests > 25);
  }

  void theHessianHasTheManifoldsCurvature() {
    // Along y = x² the function is −x², and at x = 1 arc length s has s' = √5 and s'' = 4/√5.
    const LocalGeometry vertex = geometryOf("2*abs(y-x^2)-y", "0,0");
    QVERIFY(vertex.active());
    QCOMPARE(vertex.sharpness, 1);
    QCOMPARE(vertex.riemannian.curvatures.at(0).value, -2);
    const Riemannian side = geometryOf("2*abs(y-x^2)-y", "1,1").riemannian;
    QVERIFY((side.gradient - Vec(-0.4, -0.8, 0)).norm() < 1e-14);
    QCOMPARE(side.curvatures.at(0).value, -2.0 / 25);
  }

  void obstaclesAreNamed() {
    QCOMPARE(geometryOf("relu(x)+y^2", "0,0").obstacle, Obstacle::Level);
    QCOMPARE(geometryOf("abs(x)+2x", "0,1").obstacle, Obstacle::Crossed);
    QCOMPARE(geometryOf("-abs(x)", "0,1").obstacle, Obstacle::Ridge);
    QCOMPARE(geometryOf("huber(x,1)", "1,0").obstacle, Obstacle::Rough);
    QCOMPARE(geometryOf("abs(x*y)", "0,0").obstacle, Obstacle::Tangled);
    QCOMPARE(geometryOf("abs(x*y)", "0,0").dimension, 0);
    QCOMPARE(geometryOf("relu(x)-relu(-x)", "0,0").dimension, 2);
    QCOMPARE(geometryOf("norm(x,y)+z", "0,0,1").dimension, 1);
  }

  void projectionIsNearest() {
    const Manifold circle = geometryOf("abs(x^2+y^2-1)", "1,0").stratum;
    const Manifold parabola = geometryOf("abs(y-x^2)", "0,0").stratum;
    RandomFormulas random(1, 2);
    for (int trial = 0; trial < 100; ++trial) {
      const Vec point = random.point(2);
      QVERIFY((*circle.nearest(point) - point.normalized()).norm() < 1e-12);
      double least = infinity;
      for (int at = -3000; at <= 3000; ++at)
        least = std::min(least, (point - Vec(at / 1e3, square(at / 1e3), 0)).norm());
      CHECK(parabola.distance(point) <= least + 1e-12 && parabola.distance(point) > least - 3e-3, "{}", textOf(point));
    }
    QCOMPARE(circle.distance({0.6, 0.8, 0}), 0);
  }

  void piecesAreSpelledPlainly() {
    const auto text = [](const std::string& formula, const std::string& point) {
      const Manifold stratum = geometryOf(formula, point).stratum;
      return pieceText(stratum.formulas().graph, stratum.formulas().value, 4, 70);
    };
    QCOMPARE(text("abs(x)-y^2", "1,1"), "x - y^2");
    QCOMPARE(text("abs(x)-y^2", "0,1"), "-y^2");
    QCOMPARE(text("relu(x)-relu(-x)", "0,1"), "x");
    QCOMPARE(text("abs(x-1)^2/2+sin(abs(y))/x", "2,-1"), "0.5*(x - 1)^2 + sin(-y)/x");
  }

  void theFlowSlidesOnPartOfAKink() {
    const auto objective = objectiveOf("abs(y)-x*y");
    const auto passage = [&](double x) {
      return kinkBetween(*objective, {x, -0.01, 0}, {x, 0.02, 0}, {1, 1, 0})->passage;
    };
    QCOMPARE(passage(0.5), Passage::Slides);
    QCOMPARE(passage(1.5), Passage::Crosses);
    QVERIFY(!kinkBetween(*objectiveOf("huber(y,1)"), {0, 0.99, 0}, {0, 1.02, 0}, {1, 1, 0}));
  }

  void stableSets() {
    Budget budget;
    const auto setOf = [](const std::string& formula) {
      const std::shared_ptr<const Problem> problem = problemWith(formula, 2);
      return StableSet(*problem, criticalIn(*problem, cube(2)), cube(2), 2);
    };
    const StableSet wedge = setOf("(abs(x)+abs(y))^2-2*x^2");
    QVERIFY(wedge.holds({0.41, 1, 0}, budget) && wedge.holds({-0.2, -0.5, 0}, budget));
    QVERIFY(!wedge.holds({0.42, 1, 0}, budget));
    const std::vector<std::vector<Vec>> axis = setOf("abs(x)-y^2").curves(budget);
    QCOMPARE(axis.size(), 2U);
    for (const std::vector<Vec>& half : axis) QVERIFY(std::abs(half.back().x()) > 1.99 && half.back().y() == 0);
  }

  void proxIdentifiesAndSubgradientsChatter() {
    const Manifold axis = geometryOf("abs(x)+y^2", "0,0").stratum;
    Budget budget;
    const auto first = [&](const std::string& method) {
      const RunRequest request{problemWith("abs(x)+y^2", 2), {0.9, 1, 0}, 12, 0, {{"step", "0.25"}}};
      return identifiedAt(axis, runMethod(findMethod(method), request, budget).points, false, budget);
    };
    QCOMPARE(first("prox-point"), std::optional(4));
    QVERIFY(!first("subgradient"));
  }
};

QTEST_APPLESS_MAIN(CriticalTest)
#include "critical_test.moc"
