#include "engine/dynamics/walker.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

Trajectory runOf(const std::string& method, const Statement& statement, const std::string& start, int steps,
                 const SettingValues& settings = {}) {
  Budget budget(1e9);
  return runMethod(findMethod(method), {problemOf(statement, dimensionOf(start)), pointOf(start), steps, 0, settings},
                   budget);
}

struct Worked {
  const char* method;
  Statement statement;
  const char* start;
  int steps;
  SettingValues settings;
  Vec end;
};

const double root2 = std::sqrt(2.0);
const char* const stalling = "max(-100,2x+3y,-2x+3y,5x+2y,-5x+2y)";

// clang-format off
std::vector<Worked> worked() {
  return {
    {"prox-point", {.formula = "abs(x)", .subjectTo = {"x >= 1"}}, "3", 3, {{"step", "1"}}, {1, 0, 0}},
    {"prox-point", {.formula = "x^2", .plus = "abs(x)"}, "4", 1, {{"step", "1"}, {"damping", "0.5"}}, {2.5, 0, 0}},
    {"prox-linear", {"abs(x^2-1)"}, "0.5", 1, {{"step", "1"}}, {1.25, 0, 0}},
    {"prox-linear", {"abs(x^2-1)"}, "0.5", 1, {{"step", "0.5"}}, {1, 0, 0}},
    {"prox-linear", {"abs(x)-y^2+abs(z^2-1)"}, "0.1,1,2", 1, {{"step", "0.25"}}, {0, 1.5, 1.25}},
    {"prox-linear", {"huber(x^2-1,1)"}, "2", 1, {{"step", "1"}}, {22.0 / 17, 0, 0}},
    {"prox-linear", {"norm(x^2-1,y^2-4)"}, "2,1", 1, {{"step", "10"}}, {1.25, 2.5, 0}},
    {"prox-gradient", {.formula = "(x-3)^2/2", .plus = "abs(x)"}, "0", 1, {{"step", "1"}}, {2, 0, 0}},
    {"prox-gradient", {.formula = "-3x-4y", .plus = "norm(x,y)"}, "0,0", 1, {{"step", "1"}}, {2.4, 3.2, 0}},
    {"prox-gradient", {.formula = "x+y", .subjectTo = {"x^2+y^2 <= 1"}}, "0,0", 1, {{"step", "3"}}, {-1 / root2, -1 / root2, 0}},
    {"clipped", {"abs(x)+2abs(y)"}, "1,1", 1, {{"step", "5"}}, {0.4, -0.2, 0}},
    {"clipped", {"abs(x)+y"}, "0,1", 1, {{"step", "0.5"}, {"oracle", "min-norm"}}, {0, 0.5, 0}},
    {"prox-gradient", {.formula = "abs(x)", .plus = "abs(y)"}, "0,1", 1, {{"step", "0.5"}, {"oracle", "autodiff"}}, {0, 0.5, 0}},
    {"dca", {.formula = "x^2", .minus = "max(x,3x)"}, "0", 1, {{"oracle", "min-norm"}}, {0.5, 0, 0}},
    {"clipped", {"abs(x)"}, "1", 1, {{"step", "0.25"}}, {0.75, 0, 0}},
    {"clipped", {.formula = "x^2", .plus = "abs(x)/4"}, "2", 1, {{"step", "2"}}, {1, 0, 0}},
    {"riemannian", {.formula = "x+y", .subjectTo = {"x^2+y^2 = 1"}}, "1,0", 1, {{"step", "1"}}, {1 / root2, -1 / root2, 0}},
    {"riemannian", {.formula = "-x-z", .subjectTo = {"x^2+y^2+z^2 <= 1"}}, "1,0,0", 1, {{"step", "1"}}, {1 / root2, 0, 1 / root2}},
    {"descent-ascent", {.formula = "xy-y^2/2", .maxOver = "y"}, "1,0", 2, {{"step", "0.1"}, {"ascent", "0.5"}}, {0.95, 0.75, 0}},
    {"descent-ascent", {.formula = "xy", .subjectTo = {"y <= 1"}, .maxOver = "y"}, "1,0.5", 1, {{"step", "1"}, {"ascent", "2"}}, {0.5, 1, 0}},
    {"steepest-descent", {stalling}, "-3,9", 3, {}, {1.0 / 9, 1.0 / 3, 0}},
    {"steepest-descent", {"x^2+10y^2"}, "10,1", 1, {}, {90.0 / 11, -9.0 / 11, 0}},
    {"steepest-descent", {"abs(x-0.1)+3abs(y-x/3)+abs(z)"}, "1.3,0.7,2", 9, {}, {0.1, 0.1 / 3, 0}},
    {"steepest-descent", {"x^2+min(-x,2x)"}, "0", 1, {}, {-1, 0, 0}},
    // The trial point −3 fails, and its cut makes the model exact.
    {"bundle", {"abs(x)"}, "1", 1, {{"step", "4"}}, {0, 0, 0}},
    // t = 1 is too long and t = 1/2 is not. Then H = 1/4 and t = 1 is too long again.
    {"bfgs", {"abs(x)"}, "0.4", 1, {}, {-0.1, 0, 0}},
    {"bfgs", {"abs(x)"}, "0.4", 2, {}, {0.025, 0, 0}},
    {"dca", {.formula = "x^2", .minus = "abs(x)"}, "3", 1, {}, {0.5, 0, 0}},
    {"dca", {.formula = "x^4/4+y^2", .minus = "x^2/2+2abs(y)"}, "8,-3", 1, {}, {2, -1, 0}},
    {"dca", {.formula = "2abs(x-1)+y^2", .minus = "abs(x)", .subjectTo = {"y >= 1"}}, "3,2", 1, {}, {1, 1, 0}},
  };
}

struct Published {
  const char* formula;
  const char* start;
  double optimum;
};

// From Lukšan and Vlček's collection, and Nesterov's nonsmooth Rosenbrock function.
std::vector<Published> published() {
  return {
    {"max(x^2+y^4,(2-x)^2+(2-y)^2,2exp(y-x))", "1,-0.1", 1.9522244938706588},
    {"max(x^4+y^2,(2-x)^2+(2-y)^2,2exp(y-x))", "2,2", 2},
    {"max(5x+y,-5x+y,x^2+y^2+4y)", "1,1", -3},
    {"max(x^2+y^2,x^2+y^2+10(-4x-y+4),x^2+y^2+10(-x-2y+6))", "-1,5", 7.2},
    {"max(-x-y,-x-y+x^2+y^2-1)", "-0.5,-0.5", -root2},
    {"-x+20max(x^2+y^2-1,0)", "0.8,0.6", -1},
    {"-x+2(x^2+y^2-1)+1.75abs(x^2+y^2-1)", "-1,-1", -1},
    {"max(x^2+(y-1)^2+y-1,-x^2-(y-1)^2+y+1)", "-1.5,2", 0},
    {"if(x>abs(y),5sqrt(9x^2+16y^2),if(x>0,9x+16abs(y),9x+16abs(y)-x^9))", "3,2", -8},
    {"8abs(x^2-y)+(1-x)^2", "-1.2,1", 0},
    {"(x-1)^2/4+abs(y-2x^2+1)", "-1,1", 0},
    {"100(y-x^2)^2+(1-x)^2", "-1.2,1", 0},
    {"max(x^2,y^2,z^2)+abs(x+y+z-3)", "1,-2,3", 1},
    {"norm(x-1,y+x)+abs(z)", "3,1,2", 0},
  };
}
// clang-format on

}  // namespace

class ModelMethodsTest : public QObject {
  Q_OBJECT

 private slots:
  void firstIteratesFollowTheDefinitions() {
    for (const Worked& row : worked()) {
      const Trajectory run = runOf(row.method, row.statement, row.start, row.steps, row.settings);
      CHECK(largest(run.points.back() - row.end) < 1e-10, "{} on {}: {}. {}", row.method, row.statement.formula,
            textOf(run.points.back()), run.note);
    }
  }

  void everyStepIsTold() {
    for (const Worked& row : worked()) {
      Budget budget;
      const Narration told = narrate(runOf(row.method, row.statement, row.start, 1, row.settings), 0, budget);
      CHECK(told.phases.size() >= 3, "{}", row.method);
      QCOMPARE(told.phases.back().line + 1, std::ssize(told.lines));
      for (const Phase& phase : told.phases) CHECK(!phase.numbers.empty(), "{}, line {}", row.method, phase.line);
    }
  }

  void solversReachPublishedOptimaAndStop() {
    for (const char* method : {"bundle", "bfgs"}) {
      for (const Published& row : published()) {
        RandomFormulas random(1, dimensionOf(row.start));
        for (unsigned trial = 0; trial < trials(12); ++trial) {
          const Vec from = pointOf(row.start) + (trial == 0 ? Vec::Zero() : random.point(1));
          const std::string start = pointText(coordinatesOf(from, dimensionOf(row.start)), 6);
          const Trajectory run = runOf(method, {row.formula}, start, 2000);
          const double early = run.values[std::min<size_t>(500, run.values.size() - 1)];
          CHECK(std::abs(early - row.optimum) < 1e-8 && run.status == Status::Stationary,
                "{} on {} from {}: {} after {}. {}", method, row.formula, start, run.values.back(), run.points.size(),
                run.note);
          QVERIFY(std::ranges::is_sorted(run.values, std::greater()));
        }
      }
    }
  }

  void bundleFollowsALongNarrowValley() {
    const Trajectory run = runOf("bundle", {"100abs(x^2-y)+abs(1-x)"}, "-1.2,1", 20000);
    CHECK(run.status == Status::Stationary && run.values.back() < 1e-8, "{}. {}", run.values.back(), run.note);
  }

  void solversDoNotDependOnTheScale() {
    for (const char* method : {"bundle", "bfgs", "steepest-descent"}) {
      for (const char* formula : {"1e-20(abs(x-1)+2abs(y-x))", "1e20(abs(x-1)+2abs(y-x))", "abs(x-1)+2abs(y-x)+1e5"}) {
        const Trajectory run = runOf(method, {formula}, "-0.3,0.7", 500);
        CHECK(largest(run.points.back() - Vec(1, 1, 0)) < 1e-7 && run.status == Status::Stationary, "{} on {}: {}. {}",
              method, formula, textOf(run.points.back()), run.note);
      }
    }
  }

  void steepestDescentStallsWhereTheOthersDoNot() {
    QVERIFY(largest(runOf("steepest-descent", {stalling}, "-3,9", 40).points.back()) < 1e-15);
    QCOMPARE(runOf("bundle", {stalling}, "-3,9", 40).values.back(), -100.0);
    QCOMPARE(runOf("bfgs", {stalling}, "-3,9", 40).values.back(), -100.0);
  }

  void unboundedProblemsDiverge() {
    for (const char* method : {"bundle", "bfgs", "steepest-descent"})
      QCOMPARE(runOf(method, {"abs(x)-y"}, "1,1", 2000).status, Status::Diverged);
    QCOMPARE(runOf("dca", {.formula = "abs(x)", .minus = "x^2"}, "1", 5).status, Status::Diverged);
  }

  void dcaDoesNotRestWhereNoMinimumIsAttained() {
    for (const char* start : {"1,1", "-70,0"}) {
      for (const char* formula : {"exp(x) + y^2", "1 + softplus(x) + |y|"})
        QVERIFY(runOf("dca", {.formula = formula, .minus = "0"}, start, 5).status == Status::Diverged);
    }
    QVERIFY(runOf("dca", {.formula = "exp(x)", .minus = "0", .subjectTo = {"x >= -3"}}, "1", 5).status ==
            Status::Stationary);
  }

  void methodsKeepToAWallBeyondWhichFIsUndefined() {
    for (const char* method : {"subgradient", "prox-point", "prox-gradient", "adam"}) {
      const Trajectory run = runOf(method, {.formula = "x^1.5 + x + y^2", .subjectTo = {"x >= 0"}}, "0.1,1", 50);
      CHECK(run.status == Status::Finished && run.points.back().x() == 0, "{}: {}", method, run.note);
    }
  }

  void convexSubproblemsWithConesAreCertified() {
    const Trajectory run = runOf("prox-linear", {"norm(xz-1, yz)"}, "1,1,0.5", 20);
    QVERIFY(run.certified && run.values.back() < 1e-14);
  }

  void dcaSaysWhatItsSubproblemIsLike() {
    const Trajectory many = runOf("dca", {.formula = "abs(x)+y^2", .minus = "abs(x-1)"}, "2,1", 5);
    QVERIFY(!many.unique && many.status == Status::Stationary);
    QVERIFY(largest(many.points.back() - Vec(2, 0, 0)) < 1e-12);
    QVERIFY(runOf("dca", {.formula = "x^2", .minus = "abs(x)"}, "3", 5).unique);
  }

  void misfitsSayWhy() {
    for (const auto& [method, word] : {std::pair("prox-linear", "concave"), std::pair("riemannian", "--subject-to"),
                                       std::pair("descent-ascent", "--max-over"), std::pair("dca", "--minus")}) {
      const std::string said = refusal([name = method] { runOf(name, {"x^2-abs(x)"}, "1", 1); });
      CHECK(said.find(word) != std::string::npos, "{}: {}", method, said);
    }
  }
};

QTEST_APPLESS_MAIN(ModelMethodsTest)
#include "model_methods_test.moc"
