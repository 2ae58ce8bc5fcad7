#include "engine/calculus/nearest.h"
#include "engine/dynamics/flow/energy.h"
#include "engine/dynamics/flow/portrait.h"
#include "engine/dynamics/flow/solve.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

std::shared_ptr<const Problem> over(const std::string& formula, const std::string& set, int dimension) {
  return problemOf({.formula = formula, .subjectTo = set.empty() ? std::vector<std::string>() : split(set, ';')},
                   dimension);
}

AuditedFlow flowOf(const Problem& problem, const Vec& start, double time, const FlowPlan& plan = {}) {
  Budget budget(3e8);
  return auditFlow(problem, requireFeasible(problem, start, "start"), time, plan, budget);
}

Trajectory flowOf(const std::string& formula, const std::string& start, double time, const FlowPlan& plan) {
  return flowOf(*over(formula, "", dimensionOf(start)), pointOf(start), time, plan).flow;
}

std::string kindsOf(const Trajectory& flow) {
  std::string text;
  for (const Event& event : flow.events) text += (text.empty() ? "" : " ") + std::string(nameOf(event.kind));
  return text;
}

/// What is wrong with a flow that should have lasted until `time`, or nothing.
std::string faultOf(const Problem& problem, const AuditedFlow& audit, double time) {
  const Trajectory& flow = audit.flow;
  const double drop = flow.values.front() - flow.values.back();
  const double gap = std::abs(audit.dissipated.back() - drop);
  const bool feasible = std::ranges::all_of(flow.points, [&](const Vec& point) {
    return brokenConstraint(problem.constraints, {point, Vec::Constant(1e-11)}) == nullptr;
  });
  if (feasible && flow.times.back() == time && flow.points.size() < 20'000 && flow.events.size() < 200 &&
      gap <= 1e-7 * drop + 1e-13 * std::abs(flow.values.front()) + 1e-20)
    return {};
  return fmt::format("{} at t = {} and {} after {} points and {} events; drop {}, gap {}{}", nameOf(flow.status),
                     flow.times.back(), textOf(flow.points.back()), flow.points.size(), flow.events.size(), drop, gap,
                     feasible ? "" : ", infeasible");
}

struct Solution {
  const char* formula;
  const char* set;
  const char* start;
  double time;
  Vec end;
  const char* events;
};

using std::cosh;
using std::exp;
using std::tanh;

// clang-format off
std::vector<Solution> solutions() {
  return {
    {"x", "x>=-1", "1", 5, {-1, 0, 0}, "rest"},
    {"x^2/2", "x>=0", "1", 50, {0, 0, 0}, ""},
    {"relu(x)^2", "", "1", 50, {0, 0, 0}, ""},
    {"relu(0.6x+0.8y-0.3)^2+(0.8x-0.6y)^2", "", "1,2", 40, {0.18, 0.24, 0}, ""},
    {"-y", "x^2+y^2<=1", "1,0", 2, {1 / cosh(2), tanh(2), 0}, ""},
    {"-y", "norm(x,y)=1", "1,0", 2, {1 / cosh(2), tanh(2), 0}, ""},
    {"-1e-9y", "1e9(x^2+y^2)=1e9", "1,0", 2e9, {1 / cosh(2), tanh(2), 0}, ""},
    {"-y", "x^2+y^2>=1", "0.6,-1.8", 3 + std::atanh(0.8), {1, 2, 0}, "slide leave"},
    {"x+2y", "-1<=x<=1;-1<=y<=1", "0,0", 3, {-1, -1, 0}, "slide rest"},
    {"x+y", "max(abs(x),abs(y))<=1", "0,0", 3, {-1, -1, 0}, "rest"},
    {"-2x-y", "abs(x)+abs(y)<=1", "0,0", 3, {1, 0, 0}, "slide rest"},
    {"-x", "abs(x)+abs(y)=1", "-0.5,0.5", 9, {1, 0, 0}, "slide rest"},
    {"x+y/2", "max(abs(x),abs(y))>=1", "2,0", 3, {0, -1.5, 0}, "slide leave"},
    {"abs(y)-x", "x^2+y^2=1", "0,1", 9, {1, 0, 0}, "rest"},
    {"abs(y)+x^2/2", "y>=0", "1,0.5", 2, {exp(-2), 0, 0}, "slide"},
    {"max(x,2x)+y", "y>=0", "1,0", 1, {-0.5, 0, 0}, "cross"},
    {"x+2y+3z", "x>=0;y>=0;z>=0", "1,1,1", 2, {0, 0, 0}, "slide slide rest"},
    {"-y", "x^2+y^2+z^2=1;z=0", "1,0,0", 2, {1 / cosh(2), tanh(2), 0}, ""},
    {"z", "norm(x,y)<=z", "0.6,0.8,2", 9, {0, 0, 0}, "slide rest"},
    {"y exp(5x)-x", "y>=0", "0,0", 4, {4, 0, 0}, ""},
    {"-x", "y>=1000x;y<=0", "-1,0", 2, {0, 0, 0}, "rest"},
    {"-x^4", "x<=2", "1", 2, {2, 0, 0}, "rest"},
    // Steep, stiff and tiny.
    {"1e8x^2+y^2", "", "1,1", 2, {0, exp(-4), 0}, ""},
    {"1e-9abs(x)", "", "1", 2e9, {0, 0, 0}, "rest"},
    {"1e12abs(x^2+y^2-1)-y", "", "1,0", 2, {1 / cosh(2), tanh(2), 0}, ""},
    {"1e10(norm(x,y)-1)^2-y", "", "1,0", 2, {1 / cosh(2), tanh(2), 0}, ""},
    {"1e8(x-y)^2+x+y", "x>=-1", "0,0", 0.5, {-0.5, -0.5, 0}, ""}};
}
// clang-format on

}  // namespace

class FlowTest : public QObject {
  Q_OBJECT
 private slots:
  void slidesAlongAWallBeyondWhichFIsUndefined() {
    for (const auto& [formula, set, wall] :
         {std::tuple("x^1.5+y^2/2", "x>=0", 0.0), std::tuple("max(-1,(x-2)^1.5)+y^2/2", "x>=2", 2.0)}) {
      Budget budget(3e8);
      const Trajectory flow = solveFlow(*over(formula, set, 2), Site::at({wall + 1, 1, 0}), 5, {}, budget);
      CHECK((flow.points.back() - Vec(wall, exp(-5), 0)).norm() < 1e-8, "{}", formula);
      QCOMPARE(kindsOf(flow), "slide");
    }
    Budget budget(3e8);
    QCOMPARE(solveFlow(*over("x^1.5+x", "x>=-1", 1), Site::at({1, 0, 0}), 5, {}, budget).status, Status::LeftDomain);
  }

  static void flowsMatchClosedForms() {
    for (const auto& [formula, set, start, time, end, events] : solutions()) {
      const auto problem = over(formula, set, dimensionOf(start));
      const AuditedFlow audit = flowOf(*problem, pointOf(start), time);
      CHECK((audit.flow.points.back() - end).norm() < 1e-8 && kindsOf(audit.flow) == events &&
                audit.flow.times.back() == time,
            "{} on {}: {}, {}", formula, set, kindsOf(audit.flow), textOf(audit.flow.points.back()));
    }
  }

  // The valley lets go only within 0.01 of x = 5, and a step is nearly 8 long.
  static void restsAfterAnyShortWay() { QCOMPARE(kindsOf(flowOf("|x-1|", "1.000000000001", 1, {})), "rest"); }

  static void crossesEachKinkOfALongSum() {
    // Between the roots k/1000, the speed is the share of those ahead less that of those behind.
    constexpr int rows = 1001;
    std::string table = "a\n";
    double time = 0;
    for (int k = 0; k < rows; ++k) table += fmt::format("{}e-3\n", k);
    for (int k = 0; k <= rows / 2; ++k) time += 1e-3 * rows / (rows - 2 * k);
    const auto problem = problemOf({.formula = "mean(|x-a|)", .data = {table}});
    Budget budget(1e8);
    const Trajectory flow = solveFlow(*problem, Site::at(Vec(-1e-3, 0, 0)), 10, {}, budget);
    QCOMPARE(flow.events.size(), rows / 2U + 1);
    QVERIFY(flow.events.back().kind == EventKind::Rest && std::abs(flow.events.back().time - time) < 1e-10);
    QVERIFY(std::abs(flow.points.back().x() - 0.5) < 1e-14);
  }

  static void leavesAJunctionOfThousandsOfKinks() {
    // The mean is within 1e-7 of 2r/π.
    constexpr int rows = 12'000;
    std::string table = "a\n";
    for (int k = 0; k < rows; ++k) table += fmt::format("{}\n", std::numbers::pi * (k + 0.3) / rows);
    for (const Vec& pull : {Vec(0.6, 0.8, 0), Vec(-0.8, -0.6, 0), Vec(-0.6, 0.8, 0), Vec(0.3, -0.4, 0)}) {
      const std::string formula = fmt::format("mean(|x cos(a) + y sin(a)|) - ({})x - ({})y", pull.x(), pull.y());
      Budget budget(1e9);
      const Trajectory flow = solveFlow(*problemOf({.formula = formula, .data = {table}}), Site::at(Vec::Zero()), 1,
                                        {.fewestSteps = 4}, budget);
      const Vec end = std::max(1 - 2 / std::numbers::pi / pull.norm(), 0.0) * pull;
      CHECK((flow.points.back() - end).norm() < 1e-3, "{} ends at {}", formula, textOf(flow.points.back()));
    }
  }

  static void longSumsKeepTheEnergyIdentity() {
    RandomFormulas random(1, 2);
    std::string table = "a,b\n";
    for (int row = 0; row < 210; ++row) {
      const double a = random.real(-2, 2);
      table += fmt::format("{},{}\n", a, a + random.real(0, 1));
    }
    for (const char* formula :
         {"mean(|ax+y-b|)", "mean(|(ax+y)^2-b^2|) + norm(x,y)/9", "mean(huber(ax+y-b, 0.2)) + sin(x)/9"}) {
      for (const char* set : {"", "x^2+y^2 <= 0.5"}) {
        Statement statement{.formula = formula, .data = {table}};
        if (*set != 0) statement.subjectTo = {set};
        const auto problem = problemOf(statement);
        Budget budget;
        const AuditedFlow audit = auditFlow(*problem, Site::at(Vec(0.3, -0.1, 0)), 3, {}, budget);
        const double drop = audit.flow.values.front() - problem->whole->value(audit.flow.points.back());
        CHECK(audit.flow.times.back() == 3 && std::abs(audit.dissipated.back() - drop) < 1e-7 * drop, "{} {}: {} {} {}",
              formula, set, audit.flow.note, drop, audit.dissipated.back());
      }
    }
  }

  static void aBriefChanceToLeaveIsTaken() {
    for (const auto& [formula, start] : {std::pair("abs(y)-y(1.0001-(x-5)^2)/(1+(x-5)^2)^2-x", "0,0"),
                                         std::pair("abs(y)+abs(z)-1.01y exp(-1e4(x-5)^2)-x", "0,0,0"),
                                         std::pair("norm(y,z)-1.01y exp(-1e4(x-5)^2)-x", "0,0,0")}) {
      const Trajectory flow = flowOf(formula, start, 1000, {});
      CHECK(kindsOf(flow) == "leave slide" && std::abs(flow.events[0].time - 4.995) < 0.005, "{}: {}", formula,
            kindsOf(flow));
    }
  }

  static void flatAndTangentConesArePassed() {
    for (const auto& [formula, start] :
         {std::pair("norm(x^2,y)+x+y/2", "1,0.5"), std::pair("norm(x^2,y)+x+y/2", "0,0"),
          std::pair("norm(x,sin(y)+1)+x/2+y", "0.3,-1"), std::pair("norm(y,y-x^2)+x", "1,0.2"),
          std::pair("norm(x+y,sin(x-y)+1)+x", "0,1"), std::pair("norm(x^3,y)+x+y/3", "1,1"),
          std::pair("2norm(-x-2y+2z,(2x-y-z)^2)+(2x+y-z)/2", "1.1,-1.36,0.39"),
          std::pair("2norm(2x-y,2x-y+x^2/2)+(2x-y)/2+abs(2x+y)", "-1,1.26")}) {
      const auto problem = over(formula, "", dimensionOf(start));
      const std::string fault = faultOf(*problem, flowOf(*problem, pointOf(start), 3), 3);
      CHECK(fault.empty(), "{} from {}: {}", formula, start, fault);
    }
  }

  static void theFlowNeverReportsAPointOutsideX() {
    const Trajectory edge = flowOf(*over("x", "sqrt(x)<=2", 1), {1, 0, 0}, 3).flow;
    QVERIFY(edge.status == Status::LeftDomain && std::abs(edge.points.back().x()) < 1e-9);
    const Trajectory pinched = flowOf(*over("y", "x^2+y^2<=1;(x-2)^2+y^2<=1", 2), {1, 0, 0}, 1).flow;
    QVERIFY(pinched.status == Status::CutShort && (pinched.points.back() - Vec(1, 0, 0)).norm() < 1e-2);
  }

  static void forksOfferEveryWay() {
    const Trajectory peak = flowOf("min(x,-2x)", "0", 1, {});
    QCOMPARE(peak.forks.size(), 1U);
    QVERIFY(peak.forks[0].velocities == std::vector<Vec>({{2, 0, 0}, {-1, 0, 0}, {0, 0, 0}}));
    QVERIFY((flowOf("min(x,-2x)", "0", 1, {.branches = {1}}).points.back() - Vec(-1, 0, 0)).norm() < 1e-12);
    QCOMPARE(flowOf("min(x,-2x)", "0", 1, {.branches = {2}}).status, Status::Stationary);
    QCOMPARE(flowOf("-abs(x)-abs(y)", "0,0", 1, {}).forks.at(0).velocities.size(), 9U);
    QVERIFY((flowOf("-abs(x)+y", "0,0", 1, {.branches = {2}}).points.back() - Vec(0, -1, 0)).norm() < 1e-12);
    QVERIFY(flowOf("abs(x)-y^2", "1,0", 2, {}).forks.empty() && flowOf("min(x,2x)", "1", 2, {}).forks.empty());
  }

  static void waitingDelaysLeaving() {
    const Trajectory point = flowOf("-abs(x)", "0", 3, {.branches = {1}, .wait = 1});
    QVERIFY((point.points.back() - Vec(-2, 0, 0)).norm() < 1e-12 && kindsOf(point) == "leave" &&
            point.events[0].time == 1);
    const Trajectory ridge = flowOf("-abs(x)+y^2/2", "0,1", 3, {.wait = 1});
    QVERIFY((ridge.points.back() - Vec(2, exp(-3), 0)).norm() < 1e-9 && kindsOf(ridge) == "leave" &&
            ridge.forks.size() == 1);
  }

  static void theFormalFieldStopsWhereClarkesDoesNot() {
    const Trajectory line = flowOf("relu(x)-relu(-x)", "1", 3, {.formal = true});
    QVERIFY(line.points.back().isZero(0) && line.status == Status::Stationary && kindsOf(line) == "rest");
    QVERIFY((flowOf("relu(x)-relu(-x)+y^2/2", "1,1", 3, {.formal = true}).points.back() - Vec(0, exp(-3), 0)).norm() <
            1e-9);
    QVERIFY((flowOf("max(x,2x)", "1", 1, {.formal = true}).points.back() - Vec(-0.5, 0, 0)).norm() < 1e-12);
  }

  static void badSettingsNameTheCause() {
    QVERIFY(refusal([] { planOf({{"branch", "0"}, {"wait", "0"}, {"field", "clarke"}}); }).find("numbered") !=
            std::string::npos);
    QVERIFY(refusal([] { planOf({{"branch", "1"}, {"wait", "-1"}, {"field", "clarke"}}); }).find("negative") !=
            std::string::npos);
  }

  static void randomFlowsKeepTheEnergyIdentity() {
    const std::array sets{"",
                          "",
                          "x^2+y^2<=4",
                          "x^2+y^2>=1",
                          "x^2+y^2=2",
                          "abs(x)+abs(y)<=2",
                          "-1<=x<=1;-1<=y<=1",
                          "max(abs(x),abs(y))>=1",
                          "y>=sin(x);x+y<=2"};
    int failures = 0;
    for (unsigned seed = 0; seed < trials(300); ++seed) {
      const int dimension = 1 + static_cast<int>(seed % 3);
      RandomFormulas random(seed, dimension);
      std::string formula = random.nested(3, seed % 4 == 0 ? &RandomFormulas::linear : &RandomFormulas::curved);
      if (seed % 5 == 0 && dimension > 1) {
        const std::string first = random.curved();
        formula += "+norm(" + first + "," + random.linear() + "+0.3x+0.7y+x^2/7)";
      }
      const char* set = dimension > 1 && seed % 7 < 4 ? sets.at(random.whole(0, sets.size() - 1)) : "";
      const auto problem = over(formula, set, dimension);
      Budget budget;
      const Vec start =
          nearestFeasible(*problem, seed % 2 == 0 ? random.point(2) : Vec(random.point(1.4).array().round()), budget);
      const AuditedFlow audit = flowOf(*problem, start, 2);
      if (largest(audit.flow.points.back()) > 100) continue;  // It ran off through ever more kinks.
      if (const std::string fault = faultOf(*problem, audit, 2); !fault.empty()) {
        qWarning("%s", fmt::format("{}: '{}' on '{}' from {}: {}", seed, formula, set, textOf(start), fault).c_str());
        ++failures;
      }
    }
    QCOMPARE(failures, 0);
  }

  static void thePortraitCoversXAndReachesTheKink() {
    const auto problem = over("abs(y)+x^2/2", "x^2+y^2<=3", 2);
    Budget budget(1e7);
    const auto paths = phasePortrait(*problem, {{-2, -2, 0}, {2, 2, 0}}, 1, 1.0 / 16, budget);
    QVERIFY(!budget.spent());
    std::vector<Vec> points;
    for (const auto& path : paths) points.insert(points.end(), path.begin(), path.end());
    QVERIFY(std::ranges::all_of(points, [](const Vec& point) { return point.squaredNorm() <= 3 + 1e-12; }));
    QVERIFY(std::ranges::count_if(paths, [](const auto& path) { return path.back().y() == 0; }) >= 8);
    RandomFormulas random(1, 2);
    for (int trial = 0; trial < 200; ++trial) {
      const Vec at = random.point(1.2);
      CHECK(std::ranges::any_of(points, [&](const Vec& point) { return (point - at).norm() < 0.35; }), "{}",
            textOf(at));
    }
  }
};

QTEST_APPLESS_MAIN(FlowTest)
#include "flow_test.moc"
