#include "engine/swarm/basins.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

Box square(double reach, int dimension) {
  const Vec corner = toVec(std::vector<double>(dimension, reach));
  return {-corner, corner};
}

Basins basinsFor(const Statement& statement, const char* method, double length, int grid,
                 const SettingValues& settings = {}, double reach = 1) {
  const auto problem = problemOf(statement);
  const Box box = square(reach, problem->dimension);
  Budget budget(1e9);
  const Flock flock(findMethod(method), {problem, box.hi / 2, static_cast<int>(length), length, settings, 1, box});
  return basinsOf(flock, *problem, box, cellCentres(box, grid), budget);
}

}  // namespace

class SwarmTest : public QObject {
  Q_OBJECT

 private slots:
  void eachStartGoesAsItWouldAlone() {
    // The first three run as machine code, the next two in interpreted lanes, and all meet kinks or holes.
    for (const char* formula : {"(x-1)^2/4 + |y-2x^2+1|", "max(x, y, -x-y) + xy/(3+x^2)", "norm(x, y) - min(x, y^2)",
                                "|sin(x) - y| + |x|", "x - log(x + 1.5) + |y|"}) {
      for (const char* name : {"subgradient", "perturbed", "adam"}) {
        const auto problem = problemOf({formula});
        RunRequest request{.problem = problem, .steps = 150, .settings = {{"step", "0.25/sqrt(k+1)"}}};
        if (std::string_view(name) == "perturbed") request.settings["noise"] = "0.5";
        const std::vector<Vec> starts = cellCentres(square(2, 2), 17);
        std::vector<Vec> ends(starts.size());
        Flock(findMethod(name), request).release(starts, std::array{7.0, 150.0}, false, {}, [&](const Sighting& seen) {
          ends[seen.start] = seen.points.back();
        });
        for (size_t at = 0; at < starts.size(); ++at) {
          request.start = starts[at];
          Vec alone = starts[at];
          Budget budget;
          refusal([&] { alone = runMethod(findMethod(name), request, budget).points.back(); });
          CHECK((alone - ends[at]).norm() <= 1e-12 * (1 + alone.norm()), "{} on {} from {}", name, formula,
                textOf(starts[at]));
        }
      }
    }
  }

  void theFlowGivesEachSaddleItsTrueShare() {
    const Basins wedge = basinsFor({"(|x|+|y|)^2 - 2x^2"}, "flow", 5, 60);
    QCOMPARE(wedge.limits.size(), 1U);
    QVERIFY(wedge.limits[0].point.norm() < 1e-9);
    QVERIFY(std::abs(wedge.shareOf(0) - (std::numbers::sqrt2 - 1) / 2) < 0.006);
    QCOMPARE(wedge.shareOf(Basins::undecided), 0.0);
    for (const double time : {0.5, 1.5, 5.0}) QVERIFY(basinsFor({"|x| - y^2"}, "flow", time, 20).limits.empty());
  }

  void runsThatChatterShareTheirLimit() {
    for (const auto& [method, step] : {std::pair("subgradient", "0.03"), std::pair("subgradient", "0.2/sqrt(k+1)"),
                                       std::pair("perturbed", "0.02"), std::pair("prox-point", "0.1")}) {
      const Basins basins = basinsFor({"|x^2-1| + |y|"}, method, 400, 8, {{"step", step}}, 2);
      CHECK(basins.limits.size() == 2 && basins.shareOf(0) == 0.5 && basins.shareOf(1) == 0.5, "{} {}", method, step);
      QVERIFY((basins.limits[0].point - Vec(-1, 0, 0)).norm() < 1e-9);
    }
  }

  void shortCoarseAndSlowRunsFindTheirLimit() {
    for (const Basins& basins :
         {basinsFor({"|x|"}, "subgradient", 10, 10, {{"step", "0.3"}}),
          basinsFor({"|x|"}, "prox-point", 5, 10, {{"step", "0.25"}}),
          basinsFor({"|x|+2|y|"}, "goldstein", 100, 4, {{"delta", "0.3"}}, 2),
          basinsFor({"|x|+2|y|"}, "nesterov", 1000, 20, {{"step", "0.05"}}, 2),
          basinsFor({"|x|+2|y|"}, "momentum", 1000, 20, {{"step", "0.05"}}, 2), basinsFor({"x^4"}, "flow", 100, 10)}) {
      QCOMPARE(basins.limits.size(), 1U);
      QVERIFY(basins.limits[0].point.norm() < 1e-9);
      QCOMPARE(basins.shareOf(0), 1.0);
    }
    const Basins cubic = basinsFor({"x^3"}, "flow", 100, 10);
    QCOMPARE(cubic.limits.size(), 1U);
    QCOMPARE(cubic.shareOf(0), 0.5);
  }

  void chatterDoesNotHideASlowApproach() {
    const Basins wells = basinsFor({"|x^2-1| + y^2"}, "subgradient", 2000, 16, {{"step", "0.4/(k+1)"}}, 2);
    QCOMPARE(wells.limits.size(), 2U);
    QCOMPARE(wells.shareOf(0) + wells.shareOf(1), 1.0);
  }

  void aRunTowardsAFarMinimumHasNotDiverged() {
    for (const char* formula : {"|x-10| + |y|", "|x-300| + |y-200|"})
      QCOMPARE(basinsFor({formula}, "subgradient", 50, 6, {{"step", "0.1"}}).shareOf(Basins::undecided), 1.0);
    QCOMPARE(basinsFor({"|y| - x"}, "subgradient", 50, 6, {{"step", "0.1"}}).shareOf(Basins::diverged), 1.0);
  }

  void aHurriedFlockAdmitsThatItCutRunsShort() {
    for (const int steps : {10, 1'000'000}) {
      Budget hurry(1);
      const Flock flock(findMethod("adam"), {problemOf({"|x| + y^2"}), Vec(1, 1, 0), steps}, &hurry);
      flock.release(cellCentres(square(1, 2), 4), std::array{flock.length()}, false, {}, [](const Sighting&) {});
      QCOMPARE(hurry.spent(), steps > 10);
    }
  }

  void aRunOnItsWayIsUndecided() {
    QCOMPARE(basinsFor({"|x-1.5|"}, "subgradient", 50, 10, {{"step", "0.001"}}).shareOf(Basins::undecided), 1.0);
    QCOMPARE(basinsFor({"x"}, "flow", 50, 10).shareOf(Basins::diverged), 1.0);
  }

  void aCurveOfMinimizersIsOneLimit() {
    const Basins basins = basinsFor({"|x^2+y^2-0.5|"}, "flow", 5, 6);
    QCOMPARE(basins.limits.size(), 1U);
    QCOMPARE(basins.limits[0].kind, "curve");
    QCOMPARE(basins.shareOf(0), 1.0);
  }

  void startsOutsideXAreUndecided() {
    const Basins basins = basinsFor({.formula = "x", .subjectTo = {"x >= 0"}}, "flow", 3, 10);
    QCOMPARE(basins.shareOf(0), 0.5);
    QCOMPARE(basins.shareOf(Basins::undecided), 0.5);
  }
};

QTEST_GUILESS_MAIN(SwarmTest)
#include "swarm_test.moc"
