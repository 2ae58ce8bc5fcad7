// Sums of many kinks take their own ways through the engine. Each is checked against plain loops over the rows.
#include "engine/calculus/goldstein.h"
#include "engine/calculus/proximal.h"
#include "engine/convex/directions.h"
#include "engine/dynamics/method.h"
#include "engine/formula/graph.h"
#include "engine/formula/table.h"
#include "engine/geometry/critical.h"
#include "engine/landscape/landscape.h"
#include "engine/landscape/line_profile.h"
#include "engine/layers/shown_run.h"
#include "engine/study/workbench.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

using Row = std::vector<double>;

std::shared_ptr<const Problem> sampled(const std::string& formula, const std::string& b, int rows, unsigned seed = 1,
                                       const std::vector<std::string>& constraints = {}) {
  return problemOf({.formula = formula,
                    .subjectTo = constraints,
                    .data = {"", {{"a", "normal(0, 1)"}, {"b", b}, {"c", "normal(0, 1)"}}, rows, seed}});
}

std::shared_ptr<const Problem> noisyLine(int rows, unsigned seed, const std::vector<std::string>& constraints = {}) {
  return sampled("mean(|ax + y - b|)", "a/2 + 1 + normal(0, 0.3)", rows, seed, constraints);
}

template <class Term>
double meanOver(const Problem& problem, const Term& term) {
  double sum = 0;
  for (const Row& row : problem.table->rows) sum += term(row);
  return sum / static_cast<double>(problem.table->rows.size());
}

double lossAt(const Problem& problem, const Vec& point) {
  return meanOver(problem, [&](const Row& row) { return std::abs(row[0] * point.x() + point.y() - row[1]); });
}

/// Of the loss, along `direction`. Residuals within `blur` count as zero.
double slopeAt(const Problem& problem, const Vec& point, const Vec& direction, double blur = 0) {
  return meanOver(problem, [&](const Row& row) {
    const double residual = row[0] * point.x() + point.y() - row[1];
    const double rate = row[0] * direction.x() + direction.y();
    return std::abs(residual) <= blur ? std::abs(rate) : residual > 0 ? rate : -rate;
  });
}

double supportOf(const std::vector<Vec>& vertices, const Vec& direction) {
  double most = -infinity;
  for (const Vec& vertex : vertices) most = std::max(most, vertex.dot(direction));
  return most;
}

std::vector<double> sortedColumn(const Problem& problem, int column) {
  std::vector<double> cells;
  for (const Row& row : problem.table->rows) cells.push_back(row[column]);
  std::ranges::sort(cells);
  return cells;
}

const Mark* markIn(const Results& results, const std::string& id) {
  for (const Layer& layer : results.picture.overlays) {
    if (const auto found = std::ranges::find(*layer, id, &Mark::id); found != layer->end()) return &*found;
  }
  return nullptr;
}

Critical criticalOf(const Problem& problem) {
  Budget budget(5e9);
  return findCritical(problem, {Vec(-2, -2, 0), Vec(2, 2, 0)}, budget);
}

}  // namespace

class LongSumTest : public QObject {
  Q_OBJECT

 private slots:
  void aLongTypedSumKeepsItsSigns() {
    RandomFormulas random(1, 1);
    std::string formula = "-|x|";
    double expected = -3;
    for (int term = 1; term < 300; ++term) {
      const int sign = 2 * random.whole(0, 1) - 1;
      formula += fmt::format("{}|x - {}|", sign > 0 ? '+' : '-', term);
      expected += sign * std::abs(3 - term);
    }
    QCOMPARE(objectiveOf(formula)->value(Vec(3, 0, 0)), expected);
  }

  void foldingConstantsFeedsNoErrorBack() {
    Graph graph;
    for (int round = 0; round < 1000; ++round) {
      const int one = graph.binary(Op::Add, graph.constant(0.5), graph.constant(0.5));
      graph.binary(Op::Subtract, one, graph.constant(0.5));
    }
    QCOMPARE(graph[graph.constant(0.5)].constant.value, 0.5);
    QVERIFY(graph[graph.constant(0.5)].constant.error < 1e-14);
  }

  void kinksThroughOnePointGiveAZonotope() {
    for (const int dimension : {2, 3}) {
      const int rows = dimension == 2 ? 3000 : 60;
      const auto problem = sampled(dimension == 2 ? "mean(|ax + by|)" : "mean(|ax + by + cz|)", "normal(0, 1)", rows);
      const Subdifferential set = problem->whole->germAt(Site::at(Vec::Zero()))->clarke();
      QVERIFY(set.exact);
      QCOMPARE(std::ssize(set.vertices), dimension == 2 ? 2 * rows : rows * (rows - 1) + 2);
      for (const Vec& direction : spreadDirections(50, dimension)) {
        const double width = meanOver(*problem, [&](const Row& row) { return std::abs(toVec(row).dot(direction)); });
        CHECK(std::abs(supportOf(set.vertices, direction) - width) < 1e-13, "{}", textOf(direction));
      }
    }
  }

  void theBestLineGoesThroughTwoRows() {
    for (unsigned seed = 0; seed < trials(4); ++seed) {
      const auto problem = noisyLine(151, seed);
      Vec best = Vec::Zero();
      double least = infinity;
      for (const Row& p : problem->table->rows) {
        for (const Row& q : problem->table->rows) {
          const double slope = (p[1] - q[1]) / (p[0] - q[0]);
          const Vec line(slope, p[1] - slope * p[0], 0);
          if (p[0] < q[0] && lossAt(*problem, line) < least) least = lossAt(*problem, best = line);
        }
      }
      const Critical critical = criticalOf(*problem);
      CHECK(critical.complete && critical.points.size() == 1 && critical.curves.empty(), "seed {}", seed);
      CHECK(largest(critical.points[0].site.point - best) < 1e-12, "seed {}", seed);
      QCOMPARE(critical.points[0].kind, CriticalKind::Minimum);
    }
  }

  void aWallLeavesAMedian() {
    const auto problem = noisyLine(501, 1, {"x <= 0"});
    const std::vector<double> heights = sortedColumn(*problem, 1);
    const Critical critical = criticalOf(*problem);
    QVERIFY(critical.complete && critical.points.size() == 1);
    QVERIFY(largest(critical.points[0].site.point - Vec(0, heights[250], 0)) < 1e-12);
  }

  void anEvenCountHasASegmentOfMedians() {
    const auto problem = sampled("mean(|x - a|) + (y - 1)^2", "0", 400);
    const std::vector<double> places = sortedColumn(*problem, 0);
    const Critical critical = criticalOf(*problem);
    QVERIFY(critical.complete && critical.points.empty() && critical.curves.size() == 1);
    const Box extent = Box::around(critical.curves[0].points);
    QVERIFY(largest(extent.lo - Vec(places[199], 1, 0)) < 1e-7 && largest(extent.hi - Vec(places[200], 1, 0)) < 1e-7);
  }

  void aPlateauThinnerThanACellIsFound() {
    for (unsigned seed = 0; seed < trials(12); ++seed) {
      const auto problem = sampled("mean(|x - a|) - mean(|y - b|)", "normal(0.3, 1)", 120, seed);
      const std::vector<double> a = sortedColumn(*problem, 0);
      const std::vector<double> b = sortedColumn(*problem, 1);
      const Critical critical = criticalOf(*problem);
      CHECK(critical.points.empty() && critical.curves.empty() && critical.regions.size() == 1, "seed {}", seed);
      const Box& bounds = critical.regions[0].bounds;
      CHECK(largest(bounds.lo - Vec(a[59], b[59], 0)) + largest(bounds.hi - Vec(a[60], b[60], 0)) < 1e-9, "seed {}",
            seed);
    }
  }

  void noDirectionDescendsFromAProximalPoint() {
    for (unsigned seed = 0; seed < trials(12); ++seed) {
      RandomFormulas random(seed, 2);
      const int rows = random.whole(100, 2000);
      const auto problem = seed % 2 == 0 ? noisyLine(rows, seed)
                                         : sampled("mean(|ax + y - b|)", "a/2 + 1 + outlier(0.2, 3)", rows, seed);
      const Vec from = random.point(2);
      const double lambda = std::pow(10, random.real(-2, 2));
      Budget budget;
      const Proximal proximal = proximalMap(*problem->whole, from, lambda, budget);
      CHECK(proximal.certified && proximal.points.size() == 1, "seed {}", seed);
      const Vec& point = proximal.points[0];
      for (const Vec& way : spreadDirections(360, 2))
        CHECK(slopeAt(*problem, point, way, 1e-12) + way.dot(point - from) / lambda > -1e-9, "seed {}", seed);
    }
  }

  /// A convex function is steepest on the sphere.
  void tooManyKinksInABallGiveAnAdmittedInnerSet() {
    const auto problem = noisyLine(2000, 1);
    const Vec centre(0.2, 0.9, 0);
    Budget budget;
    const GoldsteinSet set = goldsteinSet(*problem->whole, centre, 0.3, budget);
    QVERIFY(!set.complete && !set.exact);
    for (const Vec& direction : spreadDirections(7, 2)) {
      double steepest = -infinity;
      for (const Vec& way : spreadDirections(1000, 2))
        steepest = std::max(steepest, slopeAt(*problem, centre + 0.3 * way, direction));
      CHECK(std::abs(supportOf(set.vertices, direction) - steepest) < 5e-3, "{}", textOf(direction));
    }
  }

  void aLineHasACornerAtEveryRow() {
    const auto problem = sampled("mean(|x - a|)", "0", 3000);
    Budget budget(2e8);
    const LineProfile profile = profileAlong(*problem->whole, {.span = {-6, 6}}, 800, budget);
    const std::vector<double> places = sortedColumn(*problem, 0);
    QVERIFY(profile.complete);
    QCOMPARE(profile.breaks.size(), places.size());
    for (size_t at = 0; at < places.size(); ++at) {
      const LineBreak& corner = profile.breaks[at];
      CHECK(std::abs(corner.t - places[at]) < 1e-13 && std::abs(corner.left.slope - (at / 1500.0 - 1)) < 1e-12 &&
                std::abs(corner.value - problem->whole->value(Vec(corner.t, 0, 0))) < 1e-12,
            "row {}", at);
    }
  }

  void aSketchLiesOnTheGraphAndAdmitsWhatItIs() {
    const auto problem = noisyLine(500, 1);
    Budget budget(5e6);
    const Landscape landscape = survey(problem->whole.objective, {Vec(-2, -1, 0), Vec(2, 3, 0)}, 600, 300, budget);
    QVERIFY(landscape.needsWarning(true));
    const Mesh& mesh = landscape.surface.mesh;
    QVERIFY(mesh.triangles.size() > 1000);
    for (size_t at = 0; at < mesh.points.size(); ++at) {
      const Vec& point = mesh.points[at];
      QVERIFY(std::abs(point.z() - lossAt(*problem, point)) < 1e-13);
      QVERIFY(std::abs(mesh.gradients[at].y() - slopeAt(*problem, point, Vec::UnitY())) < 0.15);
    }
  }

  void aPreviewSaysSoAndLeavesNothingBehind() {
    Scene scene{.problem = {"mean(|ax + y - b|)"}, .probe = {0.4, 0.8, 0}, .runs = {{.from = {-1, 1, 0}}}};
    scene.problem.data = {"", {{"a", "normal(0, 1)"}, {"b", "a/2 + normal(1, 0.3)"}}, 700};
    Workbench bench;
    // A new formula, and then a new start on the same one.
    for (const double start : {-1.0, 1.5}) {
      scene.runs[0].from[0] = start;
      const Results quick = bench.study(scene, {100, 50}, Effort::Quick);
      QVERIFY(!quick.complete && markIn(quick, "preview") != nullptr);
      const Results full = bench.study(scene, {100, 50}, Effort::Full);
      QVERIFY(full.complete && markIn(full, "preview") == nullptr);
      const Trajectory& run = *full.runs[0]->trajectory;
      QVERIFY(std::abs(run.values.back() - lossAt(*full.problem, run.points.back())) < 1e-13);
      const Vec gradient = std::get<Dots>(markIn(full, "min-norm")->shape).points[0];
      QVERIFY(std::abs(gradient.x() - slopeAt(*full.problem, toVec(scene.probe), Vec::UnitX())) < 1e-13);
    }
  }

  void aLongStochasticRunHasTheValuesOfItsPoints() {
    const auto problem = noisyLine(2000, 1);
    Budget budget(1e9);
    const Trajectory run = runMethod(findMethod("stochastic"), {problem, Vec(-1, 0, 0), 1300}, budget);
    QCOMPARE(run.points.size(), 1301U);
    for (size_t k = 0; k < run.points.size(); ++k) QVERIFY(run.values[k] == problem->whole->value(run.points[k]));
    const Trajectory brief = runMethod(findMethod("stochastic"), {problem, Vec(-1, 0, 0), 100}, budget);
    QVERIFY(std::equal(brief.points.begin(), brief.points.end(), run.points.begin()));
  }
};

QTEST_GUILESS_MAIN(LongSumTest)
#include "long_sum_test.moc"
