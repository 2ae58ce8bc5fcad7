#include "engine/dynamics/method.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

Trajectory runOf(const Objective& objective, const char* method, const Vec& start, double length,
                 const SettingValues& settings = {}) {
  Budget budget(1e8);
  return runMethod(findMethod(method),
                   {std::make_shared<Problem>(Problem::of({std::shared_ptr<void>(), &objective})), start,
                    static_cast<int>(std::min(length, 1e7)), length, settings},
                   budget);
}

Trajectory flowOf(const std::string& formula, const std::string& start, double time) {
  return runOf(*objectiveOf(formula, dimensionOf(start)), "flow", pointOf(start), time);
}

Trajectory stepsOf(const std::string& formula, const std::string& start, int steps, const std::string& step) {
  return runOf(*objectiveOf(formula, dimensionOf(start)), "subgradient", pointOf(start), steps, {{"step", step}});
}

struct Solution {
  const char* formula;
  const char* start;
  double time;
  Vec end;
  std::vector<std::pair<const char*, double>> events;
};

using std::exp;
using std::log;

// clang-format off
const std::vector<Solution> solutions{
    {"abs(x)", "3", 10, {0, 0, 0}, {{"rest", 3}}},
    {"abs(x)", "1", 1, {0, 0, 0}, {{"rest", 1}}},
    {"abs(x)", "0", 1, {0, 0, 0}, {}},
    {"relu(x)", "1", 128, {0, 0, 0}, {{"rest", 1}}},
    {"relu(x-1)^2", "2", 100, {1, 0, 0}, {}},
    {"(abs(x)-abs(y))^2", "1,2", 100, {1.5, 1.5, 0}, {}},
    {"max(x,2x)", "1", 1, {-0.5, 0, 0}, {{"cross", 0.5}}},
    {"min(x,2x)", "1", 2, {-2, 0, 0}, {{"cross", 1}}},
    {"abs(x)+abs(2x)", "3", 5, {0, 0, 0}, {{"rest", 1}}},
    {"relu(x)-relu(-x)", "1", 3, {-2, 0, 0}, {}},
    {"huber(x,1)", "3", 4, {exp(-2), 0, 0}, {}},
    {"abs(y)+x^2/2", "1,0.5", 2, {exp(-2), 0, 0}, {{"slide", 0.5}}},
    {"abs(x)-y^2", "1,0.1", 2, {0, 0.1 * exp(4), 0}, {{"slide", 1}}},
    {"abs(x)+abs(y)", "1,1", 5, {0, 0, 0}, {{"rest", 1}}},
    {"abs(x)+2abs(y)", "1,1", 5, {0, 0, 0}, {{"slide", 0.5}, {"rest", 1}}},
    {"5abs(y)+max(x,2x)", "1,0", 1, {-0.5, 0, 0}, {{"cross", 0.5}}},
    {"max(abs(x),abs(y),abs(z))", "1,2,3", 10, {0, 0, 0}, {{"slide", 1}, {"slide", 3}, {"rest", 6}}},
    {"2abs(x^2+y^2-1)-y", "1,0", 2, {1 / std::cosh(2), std::tanh(2), 0}, {}},
    {"abs(y)-xy-x", "0,0", 2, {1 + std::sinh(1), std::cosh(1) - 1, 0}, {{"leave", 1}}},
    {"abs(y)-xy-x", "1,0", 1, {1 + std::sinh(1), std::cosh(1) - 1, 0}, {}},
    {"x abs(y)-x", "0,0", 2, {2, 0, 0}, {}},
    {"abs(x)+abs(y)+z^2/2", "1,2,3", 4, {0, 0, 3 * exp(-4)}, {{"slide", 1}, {"slide", 2}}},
    {"abs(x)+abs(y)-yz-z", "0,0,0", 2, {0, std::cosh(1) - 1, 1 + std::sinh(1)}, {{"leave", 1}}},
    {"abs(x-1)/4+abs(y-2abs(x)+1)", "-1,1", 100, {1, 1, 0}, {{"slide", 20}, {"rest", 40}}},
    // Cones.
    {"norm(x,y)", "3,4", 6, {0, 0, 0}, {{"rest", 5}}},
    {"norm(x-1,y+2)", "4,2", 6, {1, -2, 0}, {{"rest", 5}}},
    {"(x^4+y^4)^(1/4)", "1,1", 6, {0, 0, 0}, {{"rest", std::pow(2, 0.75)}}},
    {"norm(x,y)+2x", "3,0", 2, {-1, 0, 0}, {{"cross", 1}}},
    {"norm(x,y)+3x+4y", "0,0", 1, {-2.4, -3.2, 0}, {}},
    {"norm(x,y)+z^2/2", "3,4,1", 6, {0, 0, exp(-6)}, {{"slide", 5}}},
    {"norm(x,y)-yz-z", "0,0,0", 2, {0, std::cosh(1) - 1, 1 + std::sinh(1)}, {{"leave", 1}}},
    // Thin, steep, tiny and stiff.
    {"2max(0,0.001-abs(x-5))-x", "0", 1000, {4.999, 0, 0}, {{"rest", 4.999}}},
    {"9relu(exp(-1e4(x-5)^2)-0.5)-x", "0", 1000, {5 - std::sqrt(log(2)) / 100, 0, 0}, {{"rest", 5 - std::sqrt(log(2)) / 100}}},
    {"1e12abs(x-1)", "0", 1, {1, 0, 0}, {{"rest", 1e-12}}},
    {"1e-12abs(x)+1e-12abs(y)", "1,2", 3e12, {0, 0, 0}, {{"slide", 1e12}, {"rest", 2e12}}},
    {"1e9abs(y)+x^2/2", "1,1", 1, {exp(-1), 0, 0}, {{"slide", 1e-9}}},
    {"1e8x^2+abs(y)", "1,1", 2, {0, 0, 0}, {{"rest", 1}}}};
// clang-format on

std::string eventsText(const Trajectory& flow) {
  std::string text(nameOf(flow.status));
  for (const Event& event : flow.events) text += fmt::format(", {} at {}", nameOf(event.kind), event.time);
  return text + ", ending at " + textOf(flow.points.back());
}

}  // namespace

class DynamicsTest : public QObject {
  Q_OBJECT
 private slots:
  static void flowsMatchClosedForms() {
    for (const auto& [formula, start, time, end, events] : solutions) {
      const Trajectory flow = flowOf(formula, start, time);
      const std::string what = fmt::format("{} from {}: {}", formula, start, eventsText(flow));
      CHECK(
          (flow.points.back() - end).norm() < 1e-8 && flow.times.back() == time && flow.events.size() == events.size(),
          "{}", what);
      for (size_t at = 0; at < events.size(); ++at) {
        CHECK(nameOf(flow.events[at].kind) == events[at].first &&
                  std::abs(flow.events[at].time / events[at].second - 1) < 1e-8,
              "{}", what);
      }
      const bool rests = !events.empty() && events.back().first == std::string("rest");
      CHECK((flow.status == Status::Stationary) == (rests || flow.points.front() == end), "{}", what);
    }
  }

  static void slidingDoesNotChatter() {
    const Trajectory flow = flowOf("(x-1)^2/4+abs(y-2x^2+1)", "-1.5,1.8", 500);
    QCOMPARE(flow.events.size(), 1U);
    for (size_t at = 0; at < flow.points.size(); ++at) {
      const Vec& p = flow.points[at];
      if (flow.times[at] >= flow.events[0].time) QVERIFY(std::abs(p.y() - 2 * p.x() * p.x() + 1) < 1e-14);
    }
    QVERIFY((flow.points.back() - Vec(1, 1, 0)).norm() < 1e-5);
  }

  // From Lukšan and Vlček's collection of nonsmooth problems: CB2, DEM, LQ, Mifflin 1 and Wolfe.
  static void flowsReachPublishedOptima() {
    const std::vector<std::tuple<const char*, const char*, double>> problems{
        {"max(x^2+y^4,(2-x)^2+(2-y)^2,2exp(y-x))", "1,-0.1", 1.9522245},
        {"max(5x+y,-5x+y,x^2+y^2+4y)", "1,1", -3},
        {"max(-x-y,-x-y+x^2+y^2-1)", "-0.5,-0.5", -std::sqrt(2)},
        {"-x+20max(x^2+y^2-1,0)", "0.8,0.6", -1},
        {"5norm(3max(x,abs(y)),4y)+9min(x-abs(y),0)+relu(-x)^9", "3,2", -8}};
    for (const auto& [formula, start, optimum] : problems) {
      const Trajectory flow = flowOf(formula, start, 100);
      CHECK(std::abs(flow.values.back() - optimum) < 1e-7, "{}: {}", formula, eventsText(flow));
    }
  }

  static void aFlatConeIsPassed() {
    for (const char* formula : {"norm(x^2,y)+x+y/2", "norm((x-0.3)^2,y-0.1)+2x+y/2"}) {
      const Vec end = stepsOf(formula, "1,0.5", 200'000, "1e-5").points.back();
      const Trajectory flow = flowOf(formula, "1,0.5", 2);
      CHECK((flow.points.back() - end).norm() < 1e-4, "{}: {}", formula, eventsText(flow));
    }
  }

  static void ridgesAreLeftLexicographicallyAndSaySo() {
    const Trajectory flow = flowOf("-abs(x)-abs(y)", "0,0", 1);
    QVERIFY((flow.points.back() - Vec(1, 1, 0)).norm() < 1e-12 && !flow.unique);
    QVERIFY(flowOf("min(x,2x)", "1", 2).unique);
    QVERIFY(std::abs(flowOf("min(x,-2x)", "0", 1).points.back().x() - 2) < 1e-12);
  }

  static void runsStopWithTheirReason() {
    QCOMPARE(flowOf("-x^4", "1", 1).status, Status::Diverged);
    QCOMPARE(flowOf("-x^2", "1", 1000).status, Status::Diverged);
    QCOMPARE(flowOf("log(x)", "1", 1).status, Status::LeftDomain);
    QCOMPARE(flowOf("sqrt(abs(x))", "1", 9).status, Status::LeftDomain);
    QCOMPARE(flowOf("if(x>0,x,x-1)", "1", 9).status, Status::LeftDomain);
    QCOMPARE(flowOf("abs(x)^1.5", "1", 9).status, Status::Stationary);
    QCOMPARE(stepsOf("x^4", "2", 100, "1").status, Status::Diverged);
    QCOMPARE(stepsOf("exp(x^2)", "3", 100, "1").status, Status::Diverged);
    QCOMPARE(stepsOf("log(x)", "1", 100, "2").status, Status::LeftDomain);
    QCOMPARE(stepsOf("relu(x)", "1", 100, "2").status, Status::Stationary);
  }

  static void twoHundredKinksMeetAtTheMinimum() {
    RandomFormulas random(5, 2);
    std::string formula = "0";
    for (int kink = 0; kink < 200; ++kink) {
      const Vec normal = random.point(1);
      formula += fmt::format("+abs({}*(x-0.1)+{}*(y+0.3))", normal.x(), normal.y());
    }
    const Trajectory flow = flowOf(formula, "1,2", 1);
    CHECK(flow.status == Status::Stationary && (flow.points.back() - Vec(0.1, -0.3, 0)).norm() < 1e-13, "{}",
          eventsText(flow));
  }

  // f(z(0)) - f(z(T)) is the integral of the squared speed. Chords are a little shorter than the path, hence the
  // tolerance.
  static void randomFlowsKeepTheEnergyIdentity() {
    int failures = 0;
    for (unsigned seed = 0; seed < trials(600); ++seed) {
      const int dimension = 1 + static_cast<int>(seed % 3);
      RandomFormulas random(seed, dimension);
      const std::string formula =
          random.nested(3, seed % 4 == 0 ? &RandomFormulas::linear : &RandomFormulas::curved) +
          (seed % 5 == 0 && dimension > 1 ? "+norm(" + random.linear() + "+1," + random.linear() + "+0.3x+0.7y+x^2/7)"
                                          : "");
      const Vec start = seed % 2 == 0 ? random.point(2) : Vec(random.point(1.4).array().round());
      const Trajectory flow = runOf(*objectiveOf(formula, dimension), "flow", start, 2);
      if (largest(flow.points.back()) > 100) continue;  // It ran off through ever more kinks.
      double energy = 0;
      for (size_t at = 1; at < flow.points.size(); ++at) {
        const double duration = flow.times[at] - flow.times[at - 1];
        if (duration > 0) energy += (flow.points[at] - flow.points[at - 1]).squaredNorm() / duration;
      }
      const double drop = flow.values.front() - flow.values.back();
      const std::string what = fmt::format("{} from {}: {} points, {}", formula, textOf(start), flow.points.size(),
                                           eventsText(flow).substr(0, 300));
      const bool orderly = flow.times.back() == 2 && flow.points.size() < 20'000 && flow.events.size() < 200;
      if (!orderly || std::abs(energy - drop) > 1e-3 * drop + 1e-10) {
        qWarning("%s", fmt::format("energy {}, drop {}: {}", energy, drop, what).c_str());
        ++failures;
      }
    }
    QCOMPARE(failures, 0);
  }

  // The flow of a convex function is unique, and small steps follow it.
  static void randomConvexFlowsAreTheLimitOfSmallSteps() {
    for (unsigned seed = 0; seed < 40; ++seed) {
      const int dimension = 2 + static_cast<int>(seed % 2);
      RandomFormulas random(seed, dimension);
      std::array<std::string, 6> parts;
      for (std::string& part : parts) part = random.linear();
      const std::string formula = fmt::format("abs({}+1)+max({}^2/4,{},1)+norm({},{})+{}/2", parts[0], parts[1],
                                              parts[2], parts[3], parts[4], parts[5]);
      const auto objective = objectiveOf(formula, dimension);
      const Vec start = random.point(2);
      const Vec end = runOf(*objective, "subgradient", start, 40'000, {{"step", "5e-5"}}).points.back();
      CHECK((runOf(*objective, "flow", start, 2).points.back() - end).norm() < 2e-3, "{} from {}", formula,
            textOf(start));
    }
  }

  static void stepsFollowTheirFormula() {
    const Trajectory run = stepsOf("abs(x)+2abs(y)", "1,1", 4, "0.3");
    const std::vector<Vec> expected{{1, 1, 0}, {0.7, 0.4, 0}, {0.4, -0.2, 0}, {0.1, 0.4, 0}, {-0.2, -0.2, 0}};
    QCOMPARE(run.points.size(), expected.size());
    for (size_t at = 0; at < expected.size(); ++at) QVERIFY((run.points[at] - expected[at]).norm() < 1e-15);
    QCOMPARE(run.times.back(), 1.2);
    QCOMPARE(stepsOf("abs(x)", "2", 4, "1/(k+1)").points.back().x(), -1.0 / 12);
    QCOMPARE(stepsOf("x", "0", 3, "0.5^k").points.back().x(), -1.75);
  }

  static void stepsUseTheLexicographicSubgradient() {
    QCOMPARE(stepsOf("relu(x)-relu(-x)", "0", 1, "0.1").points.back().x(), -0.1);
    QVERIFY(stepsOf("min(x,y)", "0,0", 1, "1").points.back() == Vec(0, -1, 0));
    QVERIFY(stepsOf("norm(x,y)", "0,0", 1, "1").points.back() == Vec(-1, 0, 0));
  }

  static void badRequestsNameTheCause() {
    QVERIFY(refusal([] { stepsOf("abs(x)", "1", 5, "1/k"); }).find("k+1") != std::string::npos);
    QVERIFY(refusal([] { stepsOf("abs(x)", "9", 5, "1-k"); }).find("negative at k = 2") != std::string::npos);
    QVERIFY(refusal([] { stepsOf("log(x)", "-1", 5, "1"); }).find("log") != std::string::npos);
    QVERIFY(refusal([] { findMethod("subgradeint"); }).find("mean 'subgradient'") != std::string::npos);
  }
};

QTEST_APPLESS_MAIN(DynamicsTest)
#include "dynamics_test.moc"
