#include "engine/convex/min_norm.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

struct Polytope {
  const char* formula;
  const char* point;
  const char* vertices;
};

// clang-format off
const std::vector<Polytope> polytopes{
    {"abs(x)", "0", "-1; 1"}, {"-abs(x)", "0", "-1; 1"}, {"(x+abs(x))/2", "0", "0; 1"}, {"sqrt(x^2)", "0", "-1; 1"},
    {"sqrt(x^2-2x+1)", "1", "-1; 1"}, {"if(x<0,-x,2x)", "0", "-1; 2"}, {"if(x^3<0,-x,2x)", "0", "-1; 2"},
    {"relu(x)-relu(-x)", "0", "1"}, {"max(x,0)+log(1+exp(-abs(x)))", "0", "0.5"}, {"huber(x,1)", "1", "1"},
    {"abs(x)^1.5", "0", "0"}, {"x^0", "0", "0"}, {"x sqrt(abs(x))", "0", "0"}, {"sqrt(abs(x))^3", "0", "0"}, {"sqrt(relu(x))", "-1", "0"},
    {"if(x<0,1,0)+if(x>=0,1,0)+x", "0", "1"},
    {"abs(x)-abs(y)", "0,0", "1,1; 1,-1; -1,1; -1,-1"}, {"abs(x)+abs(y)-abs(x+y)", "0,0", "2,0; 0,2; -2,0; 0,-2"},
    {"max(min(x,-y),y-x)", "0,0", "1,0; 0,-1; -1,1"}, {"(abs(x)-abs(y))^2", "0,1", "-2,2; 2,2"}, {"abs(xy)", "0,0", "0,0"},
    {"if(x^2>y^2,abs(x),abs(y))", "0,0", "1,0; 0,1; -1,0; 0,-1"},
    {"max(abs(x),abs(y),abs(z))", "1,1,1", "1,0,0; 0,1,0; 0,0,1"},
    // Rounding hides no kink, and nearness invents none.
    {"abs(x+y-0.3)", "0.1,0.2", "1,1; -1,-1"}, {"abs(x+3y)-10abs(0.1x+0.3y)", "0,0", "0,0"}, {"abs(x)", "1e-300", "1"},
    {"1e12abs(1e-12x)", "0.001", "1"}, {"abs(sin(x))", "3.141592653589793", "-1; 1"}, {"abs(x^2+y^2-1)", "0.6,0.8", "1.2,1.6; -1.2,-1.6"},
    {"max(0,min(y,1e-9x-y))", "0,0", "0,0; 0,1; 1e-9,-1"},
    // Cusps, and tangent kinks with nothing between them.
    {"max(0,min(y,x^2-y))", "0,0", "0,-1; 0,1"}, {"max(0,min(y,-x^2-y))", "0,0", "0,0"}, {"max(0,min(y,x^15-y))", "0,0", "0,-1; 0,1"},
    {"max(0,min(y-x^2,x^2+x^5-y))", "0,0", "0,-1; 0,1"}, {"max(0,min(y-sin(x),x-y))", "0,0", "-1,1; 1,-1"},
    {"max(0,min(y,abs(x)^1.5-y))", "0,0", "0,-1; 0,1"}, {"abs(y-x^2)-abs(y)", "0,0", "0,0; 0,-2"},
    {"abs(x^2+y^2-1)-2abs(y-1)", "0,1", "0,0; 0,4"}, {"abs(y-x^2)-abs(2y-2x^2)/2", "1,1", "0,0"},
    {"abs(sin(x+y))-abs(x+y)", "0,0", "0,0"}, {"max(0,min(y,abs(x^2)-y))", "0,0", "0,-1; 0,1"},
    {"max(0,min(z,x^2+y^2-z))", "0,0,0", "0,0,-1; 0,0,1"}, {"max(0,min(z,xy-z))", "0,0,0", "0,0,-1; 0,0,1"},
    {"max(0,min(x,y,z^2-x-y))", "0,0,0", "1,0,0; 0,1,0; -1,-1,0"}, {"max(0,min(x,y,-z^2-x-y))", "0,0,0", "0,0,0"},
    {"max(0,min(y,x^2-y))+z", "0,0,0", "0,-1,1; 0,1,1"}, {"max(0,min(z,-x^2-y^2-z))", "0,0,0", "0,0,0"},
    {"max(0,min(z,(x-0.3y)(0.31y-x)-z))", "0,0,0", "0,0,-1; 0,0,1"},
    // Cones that are not round.
    {"norm(x,y)^2", "0,0", "0,0"}, {"(x^2+y^2)^1.5", "0,0", "0,0"}, {"norm(3x,4x)", "0,0", "5,0; -5,0"}, {"norm(x^2,y)", "0,0", "0,1; 0,-1"},
    {"norm(x,y)-sqrt(y^2+x^2)", "0,0", "0,0"}};

struct Curved {
  const char* formula;
  const char* point;
  double (*support)(const Vec& d);
  const char* minNorm;
};

const std::vector<Curved> curvedSets{
    {"norm(x,y)", "0,0", [](const Vec& d) { return d.norm(); }, "0,0"},
    {"sqrt(x^2+y^2)+3x+4y", "0,0", [](const Vec& d) { return d.norm() + 3 * d.x() + 4 * d.y(); }, "2.4,3.2"},
    {"3x+4y-((x-1)^2+y*y)^0.5", "1,0", [](const Vec& d) { return d.norm() + 3 * d.x() + 4 * d.y(); }, "2.4,3.2"},
    {"sqrt((x^2+4y^2)/4)+2y", "0,0", [](const Vec& d) { return std::hypot(d.x() / 2, d.y()) + 2 * d.y(); }, "0,1"},
    {"sqrt(x^2+xy+y^2)", "0,0", [](const Vec& d) { return std::sqrt(d.squaredNorm() + d.x() * d.y()); }, "0,0"},
    {"norm(1000x,y)", "0,0", [](const Vec& d) { return std::hypot(1000 * d.x(), d.y()); }, "0,0"},
    {"(|x|^3+|y|^3)^(1/3)+2x", "0,0", [](const Vec& d) { return d.lpNorm<3>() + 2 * d.x(); }, "1,0"},
    {"(x^4+16y^4)^0.25", "0,0", [](const Vec& d) { return Vec(d.x(), 2 * d.y(), 0).lpNorm<4>(); }, "0,0"},
    {"norm(relu(x),relu(y))", "0,0", [](const Vec& d) { return d.cwiseMax(0).norm(); }, "0,0"},
    {"max(norm(x,y),2x)", "0,0", [](const Vec& d) { return std::max(d.norm(), 2 * d.x()); }, "0,0"},
    {"norm(x,y)+relu(x)-relu(-x)+2x+4y", "0,0", [](const Vec& d) { return d.norm() + 3 * d.x() + 4 * d.y(); }, "2.4,3.2"},
    {"norm(x,y,z)+x+2y+2z", "0,0,0", [](const Vec& d) { return d.norm() + d.dot(Vec(1, 2, 2)); }, "0.666666666667,1.333333333333,1.333333333333"},
    {"norm(x,y)+abs(z)+3x+4y+3z", "0,0,0", [](const Vec& d) { return d.head<2>().norm() + std::abs(d.z()) + d.dot(Vec(3, 4, 3)); }, "2.4,3.2,2"},
    {"norm(x,y)-abs(z)+3x+4y+3z", "0,0,0", [](const Vec& d) { return d.head<2>().norm() + std::abs(d.z()) + d.dot(Vec(3, 4, 3)); }, "2.4,3.2,2"},
    {"abs(norm(x,y)-z)", "0,0,0", [](const Vec& d) { return d.head<2>().norm() + std::abs(d.z()); }, "0,0,0"},
    {"max(norm(x,y,z),x+y+z)", "0,0,0", [](const Vec& d) { return std::max(d.norm(), d.sum()); }, "0,0,0"}};
// clang-format on

Subdifferential clarkeOf(const std::string& formula, const std::string& point) {
  return objectiveOf(formula, dimensionOf(point))->germAt(Site::at(pointOf(point)))->clarke();
}

double supportOf(const std::vector<Vec>& points, const Vec& direction) {
  double best = -infinity;
  for (const Vec& point : points) best = std::max(best, point.dot(direction));
  return best;
}

/// The largest gap between two support functions.
template <class Support>
double gap(const std::vector<Vec>& vertices, const Support& support, int dimension) {
  RandomFormulas random(3, dimension);
  double worst = 0;
  for (int trial = 0; trial < 500; ++trial) {
    const Vec direction = random.point(1).normalized();
    worst = std::max(worst, std::abs(supportOf(vertices, direction) - support(direction)));
  }
  return worst;
}

double gap(const std::vector<Vec>& a, const std::vector<Vec>& b, int dimension) {
  return gap(a, [&](const Vec& direction) { return supportOf(b, direction); }, dimension);
}

}  // namespace

class ClarkeTest : public QObject {
  Q_OBJECT
 private slots:
  static void polytopesAreExact() {
    for (const auto& [formula, point, vertices] : polytopes) {
      std::vector<Vec> expected;
      for (const std::string& vertex : split(vertices, ';')) expected.push_back(pointOf(vertex));
      const Subdifferential set = clarkeOf(formula, point);
      CHECK(gap(set.vertices, expected, dimensionOf(point)) < 1e-12, "{} has {} vertices", formula,
            set.vertices.size());
      CHECK(set.exact && set.vertices.size() == expected.size(), "{}", formula);
    }
  }

  static void conesAreTracedAndTheirShortestVectorIsTrue() {
    for (const auto& [formula, point, support, shortest] : curvedSets) {
      const Subdifferential set = clarkeOf(formula, point);
      const double error = gap(set.vertices, support, dimensionOf(point));
      CHECK(error < 1e-3 * Box::around(set.vertices).size().maxCoeff(), "{} is off by {}", formula, error);
      CHECK((set.minNorm - pointOf(shortest)).norm() < 1e-7, "{} gives {}", formula, textOf(set.minNorm));
      CHECK(set.curved && !set.exact, "{}", formula);
    }
  }

  static void rootsOfHiddenSquaresAreLipschitz() {
    const std::array<std::pair<const char*, const char*>, 8> spellings{
        {{"sqrt(max(x^2, y^2))", "max(|x|, |y|)"},
         {"min(x^2, 4y^2, 1)^0.5", "min(|x|, 2|y|, 1)"},
         {"sqrt(1 - cos(x))", "sqrt(2)|sin(x/2)|"},
         {"sqrt(2 + 2cos(y + pi))", "2|sin(y/2)|"},
         {"sqrt(1 - sin(x + pi/2)^2)", "|sin(x)|"},
         {"sqrt(1 + sin(x - pi/2) + y^2)", "norm(sqrt(2)sin(x/2), y)"},
         {"sqrt(|x|^3)", "|x|^1.5"},
         {"sqrt(cosh(x) - 1)", "sqrt(2)|sinh(x/2)|"}}};
    for (const auto& [hidden, plain] : spellings) {
      for (const Vec& point : {Vec(0, 0, 0), Vec(0.7, -0.2, 0), Vec(-4, 5, 0)}) {
        const Subgradient found = objectiveOf(hidden)->subgradient(point);
        const Subgradient wanted = objectiveOf(plain)->subgradient(point);
        CHECK(std::abs(found.value - wanted.value) + largest(found.gradient - wanted.gradient) < 1e-13, "{} at {}",
              hidden, textOf(point));
      }
    }
  }

  static void refusesWhereThereIsNoSet() {
    const std::vector<std::array<const char*, 3>> cases{{"log(x)", "-1", "log"},
                                                        {"1/(x+y-0.3)", "0.1,0.2", "division"},
                                                        {"tan(x)", "1.5707963267948966", "tan"},
                                                        {"sqrt(abs(x))", "0", "Lipschitz"},
                                                        {"abs(xy)^0.5", "0,0", "Lipschitz"},
                                                        {"x^1.5", "0", "power"},
                                                        {"x^0.5", "-1", "sqrt"},
                                                        {"if(x<0,0,1)", "0", "jumps"},
                                                        {"if(x>0,y^2,0)", "0,0", "jumps"},
                                                        {"exp(exp(x))", "10", "overflows"},
                                                        {"max(log(x),0)", "0", "log"}};
    for (const auto& item : cases) {
      const std::string complaint = refusal([&] { clarkeOf(item[0], item[1]); });
      CHECK(complaint.find(item[2]) != std::string::npos, "{}: {}", item[0], complaint);
    }
  }

  static void twoHundredKinksInAPointMakeTheirZonotope() {
    for (const int dimension : {2, 3}) {
      RandomFormulas random(4, dimension);
      std::vector<Vec> normals;
      std::string formula = "0";
      for (int kink = 0; kink < 200; ++kink) {
        const Vec& n = normals.emplace_back(random.point(1));
        formula += fmt::format("+abs({}*x+{}*y{})", n.x(), n.y(), dimension == 2 ? "" : fmt::format("+{}*z", n.z()));
      }
      const Subdifferential set = clarkeOf(formula, dimension == 2 ? "0,0" : "0,0,0");
      QVERIFY(set.exact && set.minNorm.isZero(0));
      QCOMPARE(set.vertices.size(), dimension == 2 ? 400U : 200U * 199 + 2);
      const auto support = [&](const Vec& d) {
        return std::accumulate(normals.begin(), normals.end(), 0.0,
                               [&](double sum, const Vec& n) { return sum + std::abs(n.dot(d)); });
      };
      QVERIFY(gap(set.vertices, support, dimension) < 1e-10);
    }
  }

  // With small whole coefficients every piece is wide, so differences of values at random points find them all.
  static void randomPiecewiseLinearFunctionsMatchSampledGradients() {
    for (unsigned seed = 0; seed < 150; ++seed) {
      const int dimension = 1 + static_cast<int>(seed % 3);
      RandomFormulas random(seed, dimension);
      const std::string formula = random.nested(dimension == 3 ? 2 : 3, &RandomFormulas::linear);
      const auto objective = objectiveOf(formula, dimension);
      std::vector<Vec> sampled;
      for (int trial = 0; trial < 20'000; ++trial) {
        const Vec p = random.point(1);
        const auto slope = [&](int axis) {
          return (objective->value(p + 1e-9 * Vec::Unit(axis)) - objective->value(p)) / 1e-9;
        };
        const Vec gradient = Vec(slope(0), slope(1), slope(2)).array().round();
        if (std::ranges::count(sampled, gradient) == 0) sampled.push_back(gradient);
      }
      const auto germ = objective->germAt(Site::at(Vec::Zero()));
      const Subdifferential set = germ->clarke();
      CHECK(set.exact && gap(set.vertices, sampled, dimension) < 1e-12, "{}", formula);
      // The shortest vector's plane supports the set, and the lexicographic subgradient is a limit of gradients.
      CHECK(-supportOf(sampled, -set.minNorm) >= set.minNorm.squaredNorm() - 1e-11, "{}", formula);
      CHECK(std::ranges::count(sampled, germ->toward({}).gradient) == 1, "{}", formula);
    }
  }

  static void spellingDoesNotMatter() {
    for (unsigned seed = 0; seed < 200; ++seed) {
      const int dimension = 2 + static_cast<int>(seed % 2);
      RandomFormulas random(seed, dimension);
      const std::string a = random.nested(1, &RandomFormulas::curved);
      const std::string b = random.nested(1, &RandomFormulas::curved);
      // Both parts are shifted to zero at the origin, where they then tie.
      const std::string parts = fmt::format("u = {} - ({}); v = {} - ({}); ", a, objectiveOf(a, 3)->value(Vec::Zero()),
                                            b, objectiveOf(b, 3)->value(Vec::Zero()));
      const char* origin = dimension == 2 ? "0,0" : "0,0,0";
      const Subdifferential plain = clarkeOf(parts + "max(u,v)", origin);
      for (const char* spelling :
           {"(u+v+abs(u-v))/2", "v+relu(u-v)", "u+v-min(v,u)", "if(u<v,v,u)", "max(0.1u,0.1v)*10+abs(3u)-3abs(u)"}) {
        CHECK(gap(clarkeOf(parts + spelling, origin).vertices, plain.vertices, dimension) < 1e-11, "{}{}", parts,
              spelling);
      }
    }
  }

  static void deepNestingSaysThatItIsNotSettled() {
    std::string formula = "x";
    for (int level = 0; level < 40; ++level) formula = fmt::format("abs(2*{}-abs(y))", formula);
    const Subdifferential set = clarkeOf(formula + "-abs(y)", "0,0");
    QVERIFY(!set.exact);
    QCOMPARE(supportOf(set.vertices, Vec::UnitX()), 0x1p40);
  }

  static void shortestVectorComesWithItsWeights() {
    const MinNorm found = minNorm(std::array{Vec(1, 1, 1), Vec(-1, 1, 1), Vec(0, -3, 1), Vec(0, 0, 5)});
    QVERIFY((found.point - Vec::UnitZ()).norm() < 1e-15);
    Vec sum = Vec::Zero();
    for (size_t at = 0; at < found.corners.size(); ++at) sum += found.weights[at] * found.corners[at];
    QVERIFY((sum - found.point).norm() < 1e-15);
  }
};

QTEST_APPLESS_MAIN(ClarkeTest)
#include "clarke_test.moc"
