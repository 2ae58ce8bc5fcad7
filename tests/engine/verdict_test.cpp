#include <numeric>

#include "engine/calculus/frechet.h"
#include "engine/calculus/rules/nearby.h"
#include "engine/layers/optional_layers.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

Stationarity verdictOf(const Statement& statement, const std::string& point, double epsilon = 0) {
  Budget budget;
  return stationarity(*problemOf(statement, dimensionOf(point)), pointOf(point), epsilon, budget);
}

NearbyStationarity nearbyOf(const std::string& formula, const std::string& point, double delta, double epsilon = 0) {
  Budget budget(probeOperations);
  return nearbyStationarity(*objectiveOf(formula, dimensionOf(point)), pointOf(point), delta, epsilon, budget);
}

/// Whether the weights are convex, and with the normal give the shortest vector.
bool addsUp(const HullVerdict& verdict) {
  const auto& [point, corners, weights] = verdict.combination;
  Vec sum = verdict.normal;
  for (size_t at = 0; at < corners.size(); ++at) sum += weights[at] * corners[at];
  return std::ranges::min(weights) >= 0 && std::abs(std::accumulate(weights.begin(), weights.end(), -1.0)) < 1e-12 &&
         (sum - verdict.shortest).norm() < 1e-8;
}

double quotientAlong(const Objective& f, const Vec& direction) {
  return (f.value(1e-7 * direction) - f.value(Vec::Zero())) / 1e-7;
}

std::vector<Mark> marksOf(const std::string& name, const Problem& problem, const SettingValues& options = {}) {
  Budget budget(1e7);
  const Vec corner = toVec(std::vector(problem.dimension, 2.0));
  const Box slice{Vec(-2, -corner.y(), 0), Vec(2, corner.y(), 0)};
  const LayerQuery query{problem,
                         *problem.whole,
                         problem.dimension,
                         {{-corner, corner}, {-2, 2}, 1, Vec::Constant(0.01)},
                         Vec::Zero(),
                         {{"delta", 0.5}, {"epsilon", 0.25}},
                         completeSettings(layerOptions(), options),
                         budget,
                         true,
                         {},
                         slice};
  std::vector<Mark> marks;
  for (const LayerPart& part : findLayer(name).parts) std::ranges::move(part.marks(query), std::back_inserter(marks));
  return marks;
}

}  // namespace

class VerdictTest : public QObject {
  Q_OBJECT
 private slots:
  static void clarkeStationaryIsWeakerThanFrechet() {
    const std::vector<std::tuple<const char*, const char*, bool, double>> cases{
        {"abs(x)", "0", true, 1},
        {"-abs(x)", "0", true, -1},
        {"min(x,2x)", "0", false, -2},
        {"x^2+y^2", "0,0", true, 0},
        {"abs(x)-y^2", "0,0", true, 0},
        {"abs(x)-abs(3y)", "0,0", true, -3},
        {"abs(x-1)/4+abs(y-2abs(x)+1)", "0,-1", true, -0.25 / std::sqrt(5)},
        {"norm(x,y)-abs(x+y)", "0,0", true, 1 - std::sqrt(2)},
        {"norm(x,y,z)+2z", "0,0,0", false, -1},
        {"-abs(x+2y+2z)", "0,0,0", true, -3}};
    for (const auto& [formula, point, clarke, slope] : cases) {
      const Stationarity at = verdictOf({formula}, point);
      CHECK(at.clarke.holds == clarke && at.clarke.proved && addsUp(at.clarke), "{}", formula);
      CHECK(at.frechet.holds == (slope >= 0) && std::abs(at.frechet.steepest->rate - slope) < 1e-7, "{}: {}", formula,
            at.frechet.steepest->rate);
    }
    QVERIFY(!verdictOf({"1e-30(x-abs(y))"}, "0,0").clarke.holds && !verdictOf({"-1e-30abs(x)"}, "0").frechet.holds);
    QVERIFY(verdictOf({"abs(x)+y/4"}, "0,1", 0.25).approximate.holds &&
            !verdictOf({"abs(x)+y/4"}, "0,1", 0.24).approximate.holds);
    QVERIFY(refusal([] { verdictOf({"x"}, "0", -1); }).find("epsilon") != std::string::npos);
  }

  static void normalsOfTheFeasibleSetCount() {
    const Stationarity corner = verdictOf({.formula = "x+2y", .subjectTo = {"x>=0", "y>=0"}}, "0,0");
    QVERIFY(corner.clarke.holds && corner.frechet.holds && !corner.approximate.holds && addsUp(corner.clarke));
    QVERIFY((corner.clarke.normal + Vec(1, 2, 0)).norm() < 1e-12);
    const Stationarity side = verdictOf({.formula = "x-abs(y)", .subjectTo = {"x=0"}}, "0,0");
    QVERIFY(side.clarke.holds && !side.frechet.holds && std::abs(side.frechet.steepest->rate + 1) < 1e-12);
    QVERIFY(verdictOf({.formula = "min(x,2x)", .subjectTo = {"x>=0"}}, "0").frechet.holds);
    const Stationarity outside = verdictOf({.formula = "x^2", .subjectTo = {"x>=1"}}, "0");
    QVERIFY(!outside.feasible && !outside.clarke.holds && !outside.frechet.holds);
  }

  static void dcCriticalityDependsOnTheSplit() {
    const Stationarity padded = verdictOf({.formula = "x+abs(x)", .minus = "abs(x)"}, "0");
    QVERIFY(!padded.clarke.holds && padded.dc->holds && padded.dc->inH.x() >= 0 && padded.dc->inH.x() <= 1);
    const Stationarity lean = verdictOf({.formula = "2x", .minus = "x"}, "0");
    QVERIFY(!lean.dc->holds && lean.dc->proved && lean.dc->inH.x() == 2 && lean.dc->inG.x() == 1);
    QVERIFY(!verdictOf({"abs(x)"}, "0").dc);
  }

  static void goldsteinStationaryIsWeakerThanNear() {
    const NearbyStationarity wave = nearbyOf("(2+y)sin(pi x/2)", "0,0", 1, 0.5);
    QVERIFY(wave.goldstein.holds && addsUp(wave.goldstein) && !wave.near.holds && wave.near.proved);
    QVERIFY(!wave.robust.found && wave.robust.ruledOut == 1);
    const NearbyStationarity far = nearbyOf("abs(x+y)+(x-y)^2", "1,0", 0.3, 0.1);
    QVERIFY(!far.goldstein.holds && far.goldstein.proved && far.near.proved);
  }

  static void theRobustTestFindsOrRulesOut() {
    const std::vector<std::tuple<const char*, const char*, const char*>> cases{
        {"abs(x)", "0.3", "0"},
        {"(x-0.1)^4", "0.3", "0.1"},
        {"abs(x)-y^2", "0.2,0.3", "0,0"},
        {"abs(x^2-y)+(x-1)^2", "1.2,0.9", "1,1"},
        {"norm(x,y)+x/2", "0.1,0.2", "0,0"},
        {"cos(x)+y^2+abs(z)", "0.1,0.2,0.1", "0,0,0"}};
    for (const auto& [formula, point, stationary] : cases) {
      const double distance = (pointOf(point) - pointOf(stationary)).norm();
      const RobustTest wide = nearbyOf(formula, point, 1.2 * distance).robust;
      CHECK(wide.found && (*wide.found - pointOf(stationary)).norm() < 1e-7, "{}", formula);
      const RobustTest narrow = nearbyOf(formula, point, 0.9 * distance).robust;
      CHECK(!narrow.found && narrow.ruledOut == 0.9 * distance, "{}: {}", formula, narrow.ruledOut);
    }
    // A gradient that is tiny beside the others is still not zero.
    const RobustTest steep = nearbyOf("exp(60x)", "0", 1).robust;
    QVERIFY(!steep.found && steep.ruledOut == 1);
    QVERIFY(nearbyOf("abs(x)+y", "0,0", 5).robust.exact);
  }

  static void eachWitnessIsOne() {
    for (unsigned seed = 0; seed < trials(300); ++seed) {
      const int dimension = 1 + static_cast<int>(seed % 3);
      RandomFormulas random(seed, dimension);
      const auto leaf = seed % 2 == 0 ? &RandomFormulas::linear : &RandomFormulas::curved;
      const Statement statement{.formula = random.nested(2, leaf), .minus = random.nested(2, leaf)};
      const std::string name = statement.formula + "-" + statement.minus;
      const auto problem = problemOf(statement, dimension);
      const Objective& f = *problem->whole;
      Budget budget;
      const Stationarity at = stationarity(*problem, Vec::Zero(), 0, budget);
      const auto germ = f.germAt(Site::at(Vec::Zero()));
      const Subdifferential clarke = germ->clarke();
      CHECK(addsUp(at.clarke), "{}", name);
      for (const Vec& corner : at.clarke.combination.corners)
        CHECK(distanceToHull(corner, clarke.vertices) < 1e-12, "{}", name);
      if (const auto& descent = at.clarke.descent)
        CHECK(quotientAlong(f, descent->direction) < descent->rate + 1e-4, "{}", name);

      const Subdifferential frechet = frechetSet(*germ, clarke, dimension);
      CHECK(at.frechet.holds == (!frechet.vertices.empty() && frechet.minNorm.norm() < 1e-11), "{}", name);
      const Slope& steepest = *at.frechet.steepest;
      CHECK(std::abs(quotientAlong(f, steepest.direction) - steepest.rate) < 1e-4, "{}", name);
      for (int trial = 0; trial < 20; ++trial)
        CHECK(quotientAlong(f, random.point(1).normalized()) > steepest.rate - 1e-4, "{}", name);

      const DcVerdict& dc = *at.dc;
      CHECK(distanceToHull(dc.inH, dc.h.vertices) < 1e-11 && distanceToHull(dc.inG, dc.g.vertices) < 1e-11, "{}", name);
      CHECK(dc.holds ? dc.inH == dc.inG : quotientAlong(f, dc.inG - dc.inH) < 0, "{}", name);
    }
  }

  static void nothingStationaryLiesWhereItIsRuledOut() {
    for (unsigned seed = 0; seed < trials(80); ++seed) {
      const int dimension = 1 + static_cast<int>(seed % 2);
      RandomFormulas random(seed, dimension);
      const std::string formula = random.nested(2, seed % 3 == 0 ? &RandomFormulas::linear : &RandomFormulas::curved);
      const auto f = objectiveOf(formula, dimension);
      const Vec point = random.point(0.6);
      Budget budget(1e8);
      const auto [near, goldstein, robust] = nearbyStationarity(*f, point, 0.5, 0.3, budget);
      const Site blurred{near.point, toVec(std::vector(dimension, 2e-8))};
      CHECK((near.point - point).norm() < 0.5 + 1e-7 &&
                f->germAt(blurred)->clarke().minNorm.norm() < near.distance + 1e-6,
            "{}", formula);
      CHECK(addsUp(goldstein) && (goldstein.holds || !near.holds), "{}", formula);
      if (const auto& descent = goldstein.descent)
        CHECK(f->value(point + 0.5 * descent->direction) < f->value(point) + 0.5 * descent->rate + 1e-6, "{}", formula);
      if (!robust.found) continue;
      const double distance = (*robust.found - point).norm();
      Budget again(1e8);
      const RobustTest wider = nearbyStationarity(*f, point, 1.01 * distance, 0, again).robust;
      CHECK(wider.found || wider.ruledOut <= distance + 1e-7, "{}", formula);
    }
  }

  static void layersDrawInEveryDimension() {
    for (const char* formula : {"relu(x)-relu(-x)", "0", "abs(x)-norm(x,y)+x", "max(x,y)-abs(y-z^2)"}) {
      for (const char* name :
           {"chain-rule", "autodiff-faults", "sum-rule", "derivatives", "lexicographic", "verdict"}) {
        const std::vector<Mark> marks = marksOf(name, *problemOf({formula}));
        CHECK(std::ranges::any_of(marks, [](const Mark& mark) { return std::holds_alternative<Caption>(mark.shape); }),
              "{} of {}", name, formula);
        for (const Mark& mark : marks) {
          if (const auto* label = std::get_if<Label>(&mark.shape))
            CHECK(label->at.allFinite(), "{} of {}", mark.id, formula);
        }
      }
    }
    QVERIFY(refusal([] { marksOf("chain-rule", *problemOf({"x"}), {{"relu-slope", "2"}}); }).find("from 0 to 1") !=
            std::string::npos);
  }

  static void aDraggedDirectionSnapsToAKink() {
    const auto problem = problemOf({"abs(x-3y)"});
    const std::vector<Mark> marks = marksOf("lexicographic", *problem);
    const Edit edit = std::get<Handle>(std::ranges::find(marks, "u1 handle", &Mark::id)->shape).drag({0.6, 0.19, 0});
    QCOMPARE(edit.name, "u1");
    // Along the kink the second direction decides, and it points to where x < 3y.
    const std::vector<Mark> after = marksOf("lexicographic", *problem, {{edit.name, edit.value}});
    QCOMPARE(std::get<Dots>(std::ranges::find(after, "lexicographic", &Mark::id)->shape).points[0], Vec(-1, 3, 0));
  }
};

QTEST_APPLESS_MAIN(VerdictTest)
#include "verdict_test.moc"
