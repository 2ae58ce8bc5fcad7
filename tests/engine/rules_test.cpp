#include "engine/calculus/frechet.h"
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

}  // namespace

class RulesTest : public QObject {
  Q_OBJECT
 private slots:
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
      const std::string formula = random.nested(3, seed % 2 == 0 ? &RandomFormulas::linear : &RandomFormulas::curved);
      const Sets sets = setsOf(formula, dimension);
      CHECK(within(sets.frechet.vertices, sets.clarke.vertices) &&
                within(sets.clarke.vertices, sets.rules.formal.vertices),
            "{}", formula);
      CHECK(within({sets.lexicographic}, sets.clarke.vertices) &&
                within({sets.rules.backpropagation}, sets.rules.formal.vertices),
            "{}", formula);
    }
  }
};

QTEST_APPLESS_MAIN(RulesTest)
#include "rules_test.moc"
