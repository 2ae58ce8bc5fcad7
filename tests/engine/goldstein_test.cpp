#include "engine/calculus/goldstein.h"

#include "engine/convex/min_norm.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

struct Query {
  const char* formula;
  const char* point;
  double delta;
  const char* expected = "";
  double near = 0;
};

// clang-format off
/// With their vertices.
const std::vector<Query> polytopes{
    {"abs(x)", "0.3", 0.5, "-1; 1"}, {"abs(x)", "0.3", 0.2, "1", 1}, {"abs(x)", "0", 0, "-1; 1"},
    {"abs(x)+abs(y)", "0.3,0.3", 0.4, "1,1; -1,1; 1,-1", 1}, {"abs(x)+abs(y)", "0.3,0.3", 0.5, "1,1; -1,1; 1,-1; -1,-1"},
    {"abs(x)+abs(y)+abs(z)", "0.1,0.1,1", 0.5, "1,1,1; -1,1,1; 1,-1,1; -1,-1,1", 1},
    {"max(abs(x),abs(y),abs(z))", "1,1,1", 0.1, "1,0,0; 0,1,0; 0,0,1", 0.57735026919},
    {"if(x<0,-x,2x)+y", "0.1,0", 1, "-1,1; 2,1", 1},
    // Thin pieces.
    {"max(0,0.0001-abs(x-0.5))+y", "0,0", 1, "-1,1; 1,1", 1}, {"max(0,1e-12-abs(x-0.5))+y", "0,0", 1, "-1,1; 1,1", 1},
    {"max(0,1e-9-abs(x-0.5)-abs(y-0.3))+3y", "0,0", 1, "-1,2; 1,2; -1,4; 1,4", 2},
    {"max(0,min(y,1e-9x-y))", "-0.5,0", 1, "0,0; 0,1; 1e-9,-1"},
    // Pieces that touch the ball, and that just miss it.
    {"abs(x)", "0.3", 0.3, "-1; 1"}, {"abs(x-0.3)", "0.1", 0.2, "-1; 1"}, {"abs(x)", "0.3", 0.299999999999, "1", 1},
    {"abs(x)+abs(y)", "0.3,0.4", 0.5, "1,1; -1,1; 1,-1; -1,-1"}, {"abs(x)+abs(y)", "0.3,0.4", 0.499999999999, "1,1; -1,1; 1,-1", 1},
    {"abs(3x+4y-5)", "0,0", 1, "3,4; -3,-4"}, {"abs(3x+4y-5)", "0,0", 0.999999999999, "-3,-4", 5},
    {"relu(x+2y+2z-3)", "0,0,0", 1, "0,0,0; 1,2,2"}, {"max(0,(x-0.9)^2-4)", "0,0", 1, "0,0"},
    // Switches that cancel or coincide.
    {"relu(x)-relu(-x)", "0.1", 1, "1", 1}, {"abs(x+3y)-10abs(0.1x+0.3y)+x", "0.1,0", 1, "1,0", 1},
    {"abs(x)-abs(2x)+y", "0.1,0", 1, "-1,1; 1,1", 1}, {"max(abs(x),x)+abs(y-5)", "0.1,0", 1, "-1,-1; 1,-1", 1},
    // Scales.
    {"abs(x)+abs(y)", "3e-200,3e-200", 4e-200, "1,1; -1,1; 1,-1", 1}, {"abs(x)+abs(y)", "3e200,3e200", 4e200, "1,1; -1,1; 1,-1", 1},
    {"abs(x-1e6)+y", "1000000.001,0", 0.002, "-1,1; 1,1", 1}, {"abs(x)+abs(y-1)", "1,1", 1e-30, "1,1; 1,-1", 1},
    {"abs(x-1)+abs(y)+3y", "0,0", 1e9, "1,2; -1,2; 1,4; -1,4", 2}};

/// With their shortest vectors.
const std::vector<Query> curvedSets{
    {"x^2+y^2", "1,0", 0.25, "1.5,0", 1.5}, {"x^2+y^2", "3,4", 1, "4.8,6.4", 8}, {"x^2+y^2+z^2", "1,2,2", 1, "1.3333333333,2.6666666667,2.6666666667", 4},
    {"x^3+x", "0.2", 1, "1", 1}, {"(1-x)^2+100(y-x^2)^2", "0.5,0.5", 1, "0,0"}, {"(2+y)*sin(pi*x/2)", "0,0", 1, "0,0", 1},
    {"abs(x)+y^2", "0.3,1", 0.5, "0.1089108911,1.0891089109", 1.2}, {"abs(x^2+y^2-1)", "2,0", 1, "0,0"}, {"abs(x^2+y^2-1)", "2,0", 0.999999, "2.000002,0", 2.000002},
    {"abs((x-3)^2+(y-4)^2-0.01)", "0,0", 4.9, "0,0"}, {"abs(y)-abs(xy)+x", "0,0", 0.5, "0.5,0", 0.9142135624},
    {"abs(x)^1.5+y", "0.1,0", 1, "0,1", 1},
    // Kinks that run along the sphere.
    {"abs(x^2+y^2-1)+3x+4y", "0,0", 1, "1.8,2.4", 3}, {"relu((x-0.1)^2+(y-0.2)^2-0.25)+3x+4y", "0.1,0.2", 0.5, "2.4,3.2", 4},
    {"relu(x^2+y^2+z^2-1)+x+2y+2z", "0,0,0", 1, "0.3333333333,0.6666666667,0.6666666667", 1},
    // Cones.
    {"norm(x,y)", "1,0", 0.5, "0.8660254038,0", 1}, {"norm(x,y)", "0.3,0.4", 0.5, "0,0"}, {"norm(x,y,z)", "0,0,1", 0.6, "0,0,0.8", 1},
    {"norm(x,y)+3x+4y", "0.1,0", 1, "2.4,3.2", 4}, {"3x+4y-norm(x,y)+x^2+y^2", "0,0", 0.1, "2.4,3.2", 4},
    {"norm(x,y)+z^2", "0.3,0,1", 0.5, "0.1089108911,0,1.0891089109", 1.2}, {"norm(x,y)+(z-0.123)^3+z", "0.1,0,0", 0.5, "0,0,1", 1},
    {"3x+4y-norm(x,y)+z^2", "0.1,0,0.2", 0.5, "2.4,3.2,0", 4},
    // Islands and spikes.
    {"max(0,1e-8-(x-0.3)^2-(y-0.2)^2)+x", "0,0", 1, "0.9998,0", 0.9998},
    {"x+0.0001exp(-1e6((x-0.3)^2+(y-0.2)^2))", "0,0", 1, "0.9142236115,0", 0.9142236115},
    {"x+max(0,1e-5-abs(x^2+y^2-0.04))", "0,0", 1, "0.5999500031,0", 0.5999500031}};

/// With what the refusal says.
const std::vector<Query> refused{
    {"abs(x)", "0", -1, "delta"}, {"abs(x)", "0", undefined, "delta"}, {"abs(x)", "0", infinity, "delta"},
    {"log(x)", "0.5", 1, "undefined"}, {"log(x)+y", "1,0", 1, "undefined"}, {"1/x", "0.3", 1, "undefined"},
    {"1/(x+y-0.37)", "0,0", 1, "undefined"}, {"1/((x-0.3)^2+(y-0.1)^2)", "0,0", 1, "undefined"}, {"tan(x)+y+z", "1,0,0", 1, "undefined"},
    {"sqrt(abs(x))+y", "0.3,0", 1, "Lipschitz"}, {"(x^2+y^2)^0.25", "0.3,0.1", 1, "Lipschitz"}, {"sqrt(x)", "1", 1, "Lipschitz"},
    {"if(x<0.3,y,y+1)", "0,0", 1, "jumps"}, {"if((x-0.3)^2+y^2<1e-6,1,0)", "0,0", 1, "jumps"}};
// clang-format on

GoldsteinSet setOf(const Objective& objective, const Vec& point, double delta, double operations = 2e9) {
  Budget budget(operations);
  return goldsteinSet(objective, point, delta, budget);
}

GoldsteinSet setOf(const Query& query) {
  return setOf(*objectiveOf(query.formula, dimensionOf(query.point)), pointOf(query.point), query.delta);
}

double distance(const Vec& point, std::vector<Vec> vertices) {
  for (Vec& vertex : vertices) vertex -= point;
  return minNorm(vertices).point.norm();
}

/// Gradients at random points, half of them on the sphere.
std::vector<Vec> gradientsIn(const Objective& objective, const Vec& centre, double delta, RandomFormulas& random,
                             size_t count) {
  std::vector<Vec> gradients;
  while (gradients.size() < count) {
    const Vec offset = random.point(1);
    if (offset.norm() > 1) continue;
    const Vec point = centre + delta * (gradients.size() % 2 == 0 ? offset : offset.normalized());
    gradients.push_back(objective.subgradient(point).gradient);
  }
  return gradients;
}

double support(const std::vector<Vec>& points, const Vec& direction) {
  double most = -infinity;
  for (const Vec& point : points) most = std::max(most, point.dot(direction));
  return most;
}

}  // namespace

class GoldsteinTest : public QObject {
  Q_OBJECT

 private slots:
  void polytopesAreExact() {
    for (const Query& query : polytopes) {
      const GoldsteinSet set = setOf(query);
      const std::string name = fmt::format("{} at {}, {}", query.formula, query.point, query.delta);
      const std::vector<std::string> expected = split(query.expected, ';');
      CHECK(set.vertices.size() == expected.size(), "{}: {} vertices", name, set.vertices.size());
      for (const std::string& vertex : expected)
        CHECK(distance(pointOf(vertex), set.vertices) < 1e-12, "{}: no {}", name, vertex);
      CHECK(std::abs(set.nearStationarity - query.near) < 1e-10, "{}: {}", name, set.nearStationarity);
      CHECK(set.exact && set.complete && !set.curved, "{}", name);
    }
  }

  void curvedSetsHaveTrueShortestVectors() {
    for (const Query& query : curvedSets) {
      const GoldsteinSet set = setOf(query);
      const std::string name = fmt::format("{} at {}, {}", query.formula, query.point, query.delta);
      CHECK((set.minNorm - pointOf(query.expected)).norm() < 1e-7, "{}: {}", name, textOf(set.minNorm));
      CHECK(std::abs(set.nearStationarity - query.near) < 1e-6, "{}: {}", name, set.nearStationarity);
      CHECK(!set.exact && set.complete, "{}", name);
    }
  }

  void roundSetsAreTraced() {
    // With their centres, and their radii in place of the distance from zero.
    for (const Query& query : std::vector<Query>{{"x^2+y^2", "1,0", 0.25, "2,0", 0.5},
                                                 {"x^2+y^2+z^2", "1,0,1", 0.25, "2,0,2", 0.5},
                                                 {"x^2+y^2", "1e-100,0", 1e-101, "2e-100,0", 2e-101},
                                                 {"x^2+y^2", "1e100,0", 1e99, "2e100,0", 2e99},
                                                 {"x^2+y^2", "1,1", 1e-8, "2,2", 2e-8},
                                                 {"norm(x,y)-x^2/4-y^2/4", "0.1,0", 0.2, "0,0", 1},
                                                 {"norm(x,y,z)+x", "0.1,0,0", 0.2, "1,0,0", 1}}) {
      GoldsteinSet set = setOf(query);
      CHECK(set.curved && set.complete, "{} at {}", query.formula, query.point);
      for (Vec& vertex : set.vertices) vertex = (vertex - pointOf(query.expected)) / query.near;
      RandomFormulas random(1, dimensionOf(query.point));
      for (int trial = 0; trial < 2000; ++trial) {
        const double reach = support(set.vertices, random.point(1).normalized());
        CHECK(reach > 1 - 2e-3 && reach < 1 + 1e-6, "{} at {}: {}", query.formula, query.point, reach);
      }
    }
  }

  void refusesWhatIsNotLipschitz() {
    for (const Query& query : refused) {
      const std::string message = refusal([&] { setOf(query); });
      CHECK(message.find(query.expected) != std::string::npos, "{}: {}", query.formula, message);
    }
    // The ball's bounding box reaches the pole, and the ball does not.
    QVERIFY(setOf({"log(x+y)", "1,1", 1.4}).complete);
  }

  void smallBudgetGivesPartOfTheSet() {
    std::string formula = "0";
    for (int term = 1; term <= 40; ++term) formula += fmt::format("+abs(cos({0})x+sin({0})y-{0}/50)", term);
    const auto objective = objectiveOf(formula);
    const GoldsteinSet whole = setOf(*objective, Vec::Zero(), 1);
    const GoldsteinSet part = setOf(*objective, Vec::Zero(), 1, 1e6);
    QVERIFY(whole.complete && whole.exact && !part.complete && !part.exact);
    QVERIFY(part.vertices.size() > 2);
    for (const Vec& vertex : part.vertices) QVERIFY(distance(vertex, whole.vertices) < 1e-9);
  }

  void randomFormulasAgreeWithSampling() {
    for (unsigned seed = 0; seed < 150; ++seed) {
      const int dimension = seed % 10 == 0 ? 3 : seed % 10 == 1 ? 1 : 2;
      RandomFormulas random(seed, dimension);
      const std::string formula = random.nested(1 + static_cast<int>(seed % 3),
                                                seed % 4 == 0 ? &RandomFormulas::linear : &RandomFormulas::curved);
      const auto objective = objectiveOf(formula, dimension);
      const Vec centre = seed % 7 == 0 ? Vec::Zero() : random.point(1);
      const double delta = random.real(0.05, 1);
      const GoldsteinSet set = setOf(*objective, centre, delta);
      const std::string name = fmt::format("seed {}: {} at {}, {}", seed, formula, textOf(centre), delta);
      const double size = largest(Box::around(set.vertices).size());
      const double tolerance = 1e-9 + (set.exact ? 0 : 1e-3 * size);
      CHECK(set.complete, "{}", name);

      for (const Vec& vertex : objective->germAt(Site::at(centre))->clarke().vertices)
        CHECK(distance(vertex, set.vertices) <= tolerance, "{}", name);
      std::vector<Vec> gradients = gradientsIn(*objective, centre, delta, random, 6000);
      for (int trial = 0; trial < 100; ++trial) {
        const Vec direction = random.point(1).normalized();
        // A small piece takes many more samples to hit.
        if (gradients.size() == 6000 &&
            support(set.vertices, direction) > support(gradients, direction) + 0.15 * size + 1e-9)
          gradients = gradientsIn(*objective, centre, delta, random, 1'000'000);
        const double excess = support(set.vertices, direction) - support(gradients, direction);
        CHECK(excess >= -tolerance, "{}: short by {}", name, -excess);
        CHECK(excess <= 0.15 * size + 1e-9, "{}: beyond by {}", name, excess);
      }

      const double shortest = set.minNorm.norm();
      CHECK(distance(set.minNorm, set.vertices) <= tolerance, "{}", name);
      // No subgradient, sampled or found, may lie on the near side of the shortest one.
      CHECK(-support(set.vertices, -set.minNorm) >= square(shortest) - 1e-8 * size * size - 1e-12, "{}", name);
      CHECK(-support(gradients, -set.minNorm) >= square(shortest) - 1e-6, "{}", name);
      for (const Vec& gradient : gradients) CHECK(gradient.norm() >= set.nearStationarity - 1e-6, "{}", name);
      CHECK(shortest <= set.nearStationarity + 1e-7, "{}: {} and {}", name, shortest, set.nearStationarity);
      CHECK((set.nearPoint - centre).norm() <= delta + 1e-12, "{}: {}", name, (set.nearPoint - centre).norm() - delta);
      const double attained = objective->germAt({set.nearPoint, Vec::Constant(1e-7)})->clarke().minNorm.norm();
      CHECK(attained <= set.nearStationarity + 1e-6, "{}: {}, not {}, at {}", name, attained, set.nearStationarity,
            textOf(set.nearPoint));
      const double after = objective->value(centre - delta * set.minNorm.normalized());
      CHECK(after <= objective->value(centre) - delta * shortest + 1e-6, "{}", name);
    }
  }
};

QTEST_APPLESS_MAIN(GoldsteinTest)
#include "goldstein_test.moc"
