// Qt defines it away, and the tape uses the name.
#undef slots

#include "engine/calculus/chain_rule.h"
#include "engine/calculus/clarke.h"
#include "engine/calculus/frechet.h"
#include "engine/calculus/rules/autodiff_faults.h"
#include "engine/calculus/rules/derivatives.h"
#include "engine/calculus/rules/expansion.h"
#include "engine/calculus/rules/lexicographic.h"
#include "engine/calculus/rules/sum_rule.h"
#include "engine/calculus/rules/term_text.h"
#include "engine/convex/min_norm.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

struct Sets {
  Subdifferential clarke;
  Subdifferential frechet;
  ChainRule rules;
  Vec lexicographic;
};

Sets setsOf(const std::string& formula, int dimension) {
  const auto objective = objectiveOf(formula, dimension);
  const auto germ = objective->germAt(Site::at(Vec::Zero()));
  const Subdifferential clarke = germ->clarke();
  return {clarke, frechetSet(*germ, clarke, dimension), germ->chainRule(clarke), germ->toward({}).gradient};
}

bool within(const std::vector<Vec>& inner, const std::vector<Vec>& outer, double tolerance = 1e-11) {
  return std::ranges::all_of(
      inner, [&](const Vec& point) { return !outer.empty() && distanceToHull(point, outer) <= tolerance; });
}

bool hasVertices(const Subdifferential& set, const std::string& vertices, double tolerance = 1e-11) {
  std::vector<Vec> expected;
  for (const std::string& vertex : split(vertices, ';')) {
    if (!vertex.empty()) expected.push_back(pointOf(vertex));
  }
  return within(set.vertices, expected, tolerance) && within(expected, set.vertices, tolerance);
}

SumRule sumRuleOf(const Statement& statement, int dimension) {
  Budget budget;
  return sumRule(*problemOf(statement, dimension), Vec::Zero(), budget);
}

/// In the box from −2 to 2. With three variables, on the slice z = 0.
AutodiffFaults faultsOf(const std::string& formula, int dimension, double reluSlope = 0) {
  Budget budget;
  const Vec corner(2, dimension > 1 ? 2 : 0, 0);
  return autodiffFaults(*problemOf({formula}, dimension), {-corner, corner}, reluSlope, 6, budget);
}

std::string randomFormula(RandomFormulas& random, unsigned seed) {
  return random.nested(3, seed % 2 == 0 ? &RandomFormulas::linear : &RandomFormulas::curved);
}

/// Small whole numbers, so that it often runs along a kink.
Vec wholeDirection(RandomFormulas& random, int dimension) {
  Vec direction = Vec::Zero();
  for (int axis = 0; axis < dimension; ++axis) direction[axis] = random.whole(-2, 2);
  return direction;
}

}  // namespace

class RulesTest : public QObject {
  Q_OBJECT
 private Q_SLOTS:
  static void theFormalSetFollowsTheSpelling() {
    const std::vector<std::tuple<const char*, int, const char*>> cases{
        {"relu(x)-relu(-x)", 1, "0; 2"},
        {"abs(x)-abs(x)", 1, "-2; 2"},
        {"x abs(x)", 1, "0"},
        {"max(x,2x,-x)", 1, "-1; 2"},
        {"abs(abs(x)-2x)", 1, "-3; 3"},
        {"abs(x)+abs(y)-abs(x+y)", 2, "2,2; 2,0; 0,-2; -2,-2; -2,0; 0,2"},
        {"max(0,min(y,-x^2-y))", 2, "0,1; 0,-1"},
        {"max(x,y)-max(y,z)", 3, "1,-1,0; 1,0,-1; 0,0,0; 0,1,-1"}};
    for (const auto& [formula, dimension, vertices] : cases)
      CHECK(hasVertices(setsOf(formula, dimension).rules.formal, vertices), "{}", formula);
    const Subdifferential disc = setsOf("norm(x,y)-norm(y,x)", 2).rules.formal;
    QVERIFY(disc.curved &&
            std::ranges::all_of(disc.vertices, [](const Vec& v) { return std::abs(v.norm() - 2) < 1e-12; }));
  }

  static void backpropagationKeepsItsConventions() {
    const std::vector<std::tuple<const char*, const char*, bool>> cases{{"relu(x)-relu(-x)", "0", false},
                                                                        {"relu(-x)+x-relu(x)", "1", false},
                                                                        {"abs(x)+x/2", "0.5", true},
                                                                        {"max(x,0)", "0.5", true},
                                                                        {"hinge(x+1)", "0", true},
                                                                        {"max(3x,3y,3z)", "1,1,1", true},
                                                                        {"max(max(4x,4y),4z)", "1,1,2", true},
                                                                        {"min(2x,1,2y,5,7)", "1,1", true},
                                                                        {"norm(x,y)+x", "1,0", true},
                                                                        {"if(x<0,-x,2x)", "2", true},
                                                                        {"if(x<=0,-x,2x)", "-1", true}};
    for (const auto& [formula, gradient, inClarke] : cases) {
      const ChainRule rules = setsOf(formula, dimensionOf(gradient)).rules;
      CHECK((rules.backpropagation - pointOf(gradient)).norm() < 1e-15 && rules.inClarke == inClarke, "{}: {}", formula,
            textOf(rules.backpropagation));
    }
  }

  static void theFrechetSetHoldsWhatLiesBelow() {
    const std::vector<std::tuple<const char*, int, const char*>> cases{
        {"-abs(x)", 1, ""},
        {"abs(x)+relu(x)-relu(-x)", 1, "0; 2"},
        {"min(x,y)", 2, ""},
        {"abs(x)-abs(y)", 2, ""},
        {"-norm(x,y)", 2, ""},
        {"abs(x)+abs(y)-abs(x+y)", 2, "0,0"},
        {"max(0,min(y,x^2-y))", 2, "0,0"},
        {"min(abs(x)+2abs(y),2abs(x)+abs(y))", 2, "1,1; 1,-1; -1,1; -1,-1"},
        {"min(abs(x),abs(y))+abs(z)", 3, "0,0,1; 0,0,-1"}};
    for (const auto& [formula, dimension, vertices] : cases) {
      const Subdifferential set = setsOf(formula, dimension).frechet;
      CHECK(set.exact && hasVertices(set, vertices), "{}", formula);
    }
    const Subdifferential thin = setsOf("norm(x,y)-abs(x)", 2).frechet;
    QVERIFY(!thin.exact && hasVertices(thin, "0,0", 0.03));
  }

  static void theSetsAreNested() {
    for (unsigned seed = 0; seed < trials(300); ++seed) {
      const int dimension = 1 + static_cast<int>(seed % 3);
      RandomFormulas random(seed, dimension);
      const std::string formula = randomFormula(random, seed);
      const Sets sets = setsOf(formula, dimension);
      CHECK(within(sets.frechet.vertices, sets.clarke.vertices) &&
                within(sets.clarke.vertices, sets.rules.formal.vertices),
            "{}", formula);
      CHECK(within({sets.lexicographic}, sets.clarke.vertices) &&
                within({sets.rules.backpropagation}, sets.rules.formal.vertices),
            "{}", formula);
    }
  }

  static void theOracleTakesTheChosenSlope() {
    const auto problem = problemOf({"relu(x)-relu(-x)+y^2+log(y)"});
    const Tape tape(*problem->graph, problem->whole.node);
    for (const double slope : {0.0, 0.3, 0.5, 1.0}) {
      QVERIFY((backpropagation(tape, {0, 1, 0}, slope) - Vec(2 * slope, 3, 0)).norm() < 1e-15);
      QCOMPARE(backpropagation(tape, {1e-300, 1, 0}, slope), Vec(1, 3, 0));
      const Expansion local(*problem, {0, 1, 0});
      QCOMPARE(backpropagatesSubgradient(local.first, slope, local.germ->clarke()), slope == 0.5);
    }
    QVERIFY(!backpropagation(tape, {0, -1, 0}).allFinite());
  }

  static void faultsLieOnSeams() {
    QCOMPARE(faultsOf("relu(x)-relu(-x)", 1).points, std::vector<Vec>{Vec::Zero()});
    QVERIFY(faultsOf("relu(x)-relu(-x)", 1, 0.5).points.empty());
    QVERIFY(faultsOf("0.1relu(x)+0.2relu(x)-0.3relu(x)", 1, 0.7).points.empty());
    QVERIFY(faultsOf("abs(x^2-y)+max(x,y)", 2).impossible);

    const AutodiffFaults ring = faultsOf("u=x^2+y^2-1; relu(u)-relu(-u)", 2);
    QVERIFY(ring.points.empty() && ring.segments.size() > 100);
    for (const auto& [from, to] : ring.segments) QVERIFY(std::abs(from.norm() - 1) + std::abs(to.norm() - 1) < 1e-12);

    // On x = 0 it returns a slope of 0, and the set is 1 ± |y|.
    std::vector<Vec> ends;
    for (const auto& segment : faultsOf("relu(x)-relu(-x)+abs(x)abs(y)", 2).segments)
      ends.insert(ends.end(), segment.begin(), segment.end());
    const Box stretch = Box::around(ends);
    QVERIFY((stretch.hi - Vec::UnitY()).norm() < 2e-3 && (stretch.lo + Vec::UnitY()).norm() < 2e-3);

    const AutodiffFaults junction = faultsOf("u=abs(x-1)+abs(y); max(u+x-1,0)-u", 2);
    QVERIFY(std::ranges::all_of(junction.segments, [](const auto& segment) { return segment[0].y() == 0; }));
    const AutodiffFaults tip = faultsOf("u=2norm(x-1,y); relu(u+x-1)-u", 2);
    QVERIFY(tip.segments.empty() && tip.points.size() == 1 && (tip.points[0] - Vec::UnitX()).norm() < 1e-12);
    QCOMPARE(faultsOf("relu(z)-relu(-z)", 3).patches.size(), 64 * 64);
  }

  static void theSumRuleMayGiveTooMuch() {
    const std::vector<std::tuple<const char*, int, const char*, bool, int>> cases{
        {"relu(x)-relu(-x)", 1, "0; 2", false, 1},
        {"abs(x)-abs(x)", 1, "-2; 2", false, 1},
        {"abs(x)+abs(x)+3x", 1, "1; 5", true, 0},
        {"(abs(x)-abs(y))/2+sin(x)", 2, "0.5,0.5; 0.5,-0.5; 1.5,0.5; 1.5,-0.5", true, 0},
        {"1e-20abs(x)-1e-20abs(2x)+1e-20abs(y)", 2, nullptr, false, 1},
        {"abs(x)+abs(y)-abs(x+y)", 2, "2,2; 2,0; 0,-2; -2,-2; -2,0; 0,2", false, 1},
        {"max(x,y)-max(y,z)", 3, "1,-1,0; 1,0,-1; 0,0,0; 0,1,-1", true, 0},
        // The test is not necessary for a set that is no sum of segments.
        {"max(x+z,z-x,y-z,-y-z)-abs(z)", 3, nullptr, true, 1}};
    for (const auto& [formula, dimension, vertices, exact, shared] : cases) {
      const SumRule rule = sumRuleOf({formula}, dimension);
      CHECK(vertices == nullptr || hasVertices(rule.sum, vertices), "{}", formula);
      CHECK(rule.proved && !rule.excess == exact && rule.parallel.obstacle < 0 && rule.parallel.shared == shared, "{}",
            formula);
    }
    const SumRule discs = sumRuleOf({"2norm(x,y)-norm(x,y)"}, 2);
    QVERIFY(discs.excess && std::abs(discs.excess->norm() - 3) < 1e-2);
    QCOMPARE(discs.parallel.why, "is not piecewise affine");
    QCOMPARE(sumRuleOf({"abs(abs(x)-y)-abs(y)"}, 2).parallel.why, "is not spelled as convex or as concave");
    QCOMPARE(sumRuleOf({.formula = "abs(x)", .minus = "abs(x+y)+abs(y)"}, 2).kinked.size(), 2);
    QVERIFY(!sumRuleOf({"abs(x)abs(y)"}, 2).isSum);
  }

  static void termsAreWrittenAsTheyRead() {
    for (const char* formula : {"-abs(x - 1)", "3*max(x, y^2)", "relu(-x)", "sin(x)*(y + 2)", "norm(x, 2*y)"}) {
      const auto problem = problemOf({formula});
      QCOMPARE(termText(*problem->graph, problem->whole.node, 1, false), formula);
    }
  }

  static void theSumHoldsTheClarkeSet() {
    int passed = 0;
    for (unsigned seed = 0; seed < trials(400); ++seed) {
      const int dimension = 1 + static_cast<int>(seed % 3);
      RandomFormulas random(seed, dimension);
      const bool network = seed % 4 == 3;
      std::string formula = network ? "0" : randomFormula(random, seed) + "-" + randomFormula(random, seed);
      for (int unit = network ? random.whole(2, 4) : 0; unit > 0; --unit)
        formula += (unit % 2 == 0 ? "+relu" : "-relu") + random.linear();
      const SumRule rule = sumRuleOf({formula}, dimension);
      const Sets sets = setsOf(formula, dimension);
      CHECK(within(sets.clarke.vertices, rule.sum.vertices) && within(rule.sum.vertices, sets.rules.formal.vertices),
            "{}", formula);
      CHECK(within(rule.sum.vertices, sets.clarke.vertices) == !rule.excess, "{}", formula);
      if (!network) continue;
      CHECK(rule.parallel.obstacle < 0 && (rule.parallel.shared == 0) == !rule.excess, "{}", formula);
      passed += rule.excess ? 0 : 1;
    }
    QVERIFY(passed > 10);
  }

  static void hiddenPiecesGiveLimitsButNoLexicographicSubgradients() {
    const std::vector<std::tuple<const char*, size_t, size_t>> cases{{"x^2+y", 1, 1},
                                                                     {"abs(x)-abs(y)", 4, 4},
                                                                     {"relu(x)-relu(-x)", 1, 1},
                                                                     {"max(x,-x,y^2)", 3, 2},
                                                                     {"max(0,min(y,x^2-y))", 3, 1}};
    for (const auto& [formula, limiting, lexicographic] : cases) {
      const Expansion local(*problemOf({formula}, 2), Vec::Zero());
      CHECK(limitingGradients(local.first, local.values, 2, true).points.size() == limiting &&
                limitingGradients(local.first, local.values, 2, false).points.size() == lexicographic,
            "{}", formula);
    }
  }

  static void homogenizationsShrinkTheSet() {
    Budget budget;
    const Lexicographic found =
        lexicographic(*problemOf({"abs(x-y)+norm(x,y)"}), Vec::Zero(), {{1, 1, 0}, {2, 2, 0}}, budget);
    QCOMPARE(found.directions[1], Vec::UnitX());
    QVERIFY(found.stages[0].set.curved && found.stages[1].set.vertices.size() == 2);
    QVERIFY((found.subgradient - Vec(std::sqrt(0.5) + 1, std::sqrt(0.5) - 1, 0)).norm() < 1e-14);
    const Lexicographic flat = lexicographic(*problemOf({"if(x^3<0,-x,2x)"}), Vec::Zero(), {}, budget);
    QVERIFY(hasVertices(flat.stages[0].set, "-1; 2") && flat.subgradient.x() == 2);
  }

  static void homogenizationsAreDirectionalDerivatives() {
    for (unsigned seed = 0; seed < trials(300); ++seed) {
      const int dimension = 1 + static_cast<int>(seed % 3);
      RandomFormulas random(seed, dimension);
      const std::string formula = randomFormula(random, seed);
      const auto problem = problemOf({formula}, dimension);
      const Expansion local(*problem, Vec::Zero());
      const Subdifferential clarke = local.germ->clarke();
      Budget budget;
      const Lexicographic found = lexicographic(
          *problem, Vec::Zero(), {wholeDirection(random, dimension), wholeDirection(random, dimension)}, budget);
      const Vec d = random.point(1);
      const Objective* before = &*problem->whole;
      const Subdifferential* outer = &clarke;
      for (int stage = 0; stage <= dimension; ++stage) {
        const Homogenization& own = found.stages[stage];
        const Vec at = stage == 0 ? Vec::Zero() : found.directions[stage - 1];
        const double quotient = (before->value(at + 1e-7 * d) - before->value(at)) / 1e-7;
        CHECK(std::abs(own.function->value(d) - quotient) < 1e-4 && within(own.set.vertices, outer->vertices), "{}",
              formula);
        before = own.function.get();
        outer = &own.set;
      }
      CHECK(outer->vertices.size() == 1 && within({found.subgradient}, clarke.vertices), "{}", formula);
      const std::vector<Vec> all = limitingGradients(local.first, local.values, dimension, false).points;
      CHECK(std::ranges::any_of(all, [&](const Vec& one) { return (one - found.subgradient).norm() < 1e-11; }), "{}",
            formula);
      const Derivatives rates = derivativesAlong(*local.germ, clarke, d);
      CHECK(std::abs(rates.directional - found.stages[0].function->value(d)) < 1e-12 &&
                rates.directional <= rates.clarke + 1e-12,
            "{}", formula);
    }
  }
};

QTEST_APPLESS_MAIN(RulesTest)
#include "rules_test.moc"
