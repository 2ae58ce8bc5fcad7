#include <Eigen/Geometry>
#include <map>

#include "engine/landscape/curves.h"
#include "engine/landscape/landscape.h"
#include "engine/layers/drawing.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

const char* const valley = "(x-1)^2/4+|y-2x^2+1|";
const Box usual{Vec(-2, -2, 0), Vec(2, 2, 0)};
const Box shifted{Vec(-1.93, -2.11, 0), Vec(2.02, 1.87, 0)};

Landscape landscapeOf(const std::string& formula, const Box& box = usual) {
  Budget budget(1e9);
  return survey(objectiveOf(formula), box, 800, 500, budget);
}

Vec flat(const Vec& point) { return {point.x(), point.y(), 0}; }

/// The largest vertical distance between the mesh and the graph, in pixels.
double meshError(const Landscape& landscape) {
  const Mesh& mesh = landscape.surface.mesh;
  double worst = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    for (int i = 0; i <= 6; ++i) {
      for (int j = 0; i + j <= 6; ++j) {
        const Vec point = (i * mesh.points[a] + j * mesh.points[b] + (6 - i - j) * mesh.points[c]) / 6;
        worst =
            std::max(worst, std::abs(landscape.objective->value(flat(point)) - point.z()) / landscape.frame.pixel.z());
      }
    }
  }
  return worst;
}

double coveredArea(const Mesh& mesh) {
  double area = 0;
  for (const auto& [a, b, c] : mesh.triangles)
    area += (mesh.points[b] - mesh.points[a]).cross(mesh.points[c] - mesh.points[a]).z() / 2;
  return area;
}

/// Edges inside the box with a triangle on one side only.
int cracks(const Landscape& landscape) {
  const Surface& surface = landscape.surface;
  const Box inner = landscape.frame.box.grown(-1e-6 * landscape.frame.box.size());
  std::map<std::pair<int, int>, int> balance;
  for (const auto& triangle : surface.mesh.triangles) {
    for (int side = 0; side < 3; ++side) {
      const int from = triangle[side];
      const int to = triangle[(side + 1) % 3];
      if (!inner.contains(flat(surface.mesh.points[from] + surface.mesh.points[to]) / 2)) continue;
      balance[std::minmax(surface.places[from], surface.places[to])] +=
          surface.places[from] < surface.places[to] ? 1 : -1;
    }
  }
  return static_cast<int>(std::ranges::count_if(balance, [](const auto& edge) { return edge.second != 0; }));
}

int sheets(const Surface& surface) {
  std::map<int, int> parent;
  const std::function<int(int)> root = [&](int place) {
    return parent.try_emplace(place, place).first->second == place ? place : parent[place] = root(parent[place]);
  };
  for (const auto& triangle : surface.mesh.triangles) {
    for (const int vertex : triangle) parent[root(surface.places[vertex])] = root(surface.places[triangle[0]]);
  }
  return static_cast<int>(std::ranges::count_if(parent, [](const auto& entry) { return entry.first == entry.second; }));
}

double kinkLength(const Landscape& landscape) {
  double length = 0;
  for (const KinkEdge& edge : landscape.surface.kinks) length += flat(edge.ends[1] - edge.ends[0]).norm();
  return length;
}

double lengthOf(const Curves& curves) {
  double length = 0;
  for (const std::vector<Vec>& line : curves.lines) {
    for (size_t at = 1; at < line.size(); ++at) length += flat(line[at] - line[at - 1]).norm();
  }
  return length;
}

size_t verticesAtSnap(const Landscape& landscape, const Vec& pointer) {
  const Vec probe = snapToKinks(landscape, pointer, 8 * landscape.frame.pixel);
  return landscape.objective->germAt(Site::at(probe))->clarke().vertices.size();
}

}  // namespace

class LandscapeTest : public QObject {
  Q_OBJECT
 private slots:
  static void theValleyIsTrueToHalfAPixelWithFewTriangles() {
    for (const Box& box : {usual, shifted}) {
      const Landscape landscape = landscapeOf(valley, box);
      CHECK(landscape.surface.mesh.triangles.size() <= 5000, "{}", landscape.surface.mesh.triangles.size());
      CHECK(meshError(landscape) <= 0.5, "{}", meshError(landscape));
      QVERIFY(landscape.complete && cracks(landscape) == 0);
    }
  }

  static void theCreaseIsOneCleanCurveAtAnyZoom() {
    for (const double reach : {3.0, 0.7, 1e-2, 1e-5, 1e-8}) {
      const Landscape landscape =
          landscapeOf(valley, Box{Vec(0.3, -0.82, 0), Vec(0.3, -0.82, 0)}.grown(reach * Vec(1, 1, 0)));
      const Curves crease = kinkCurves(landscape.frame, landscape.surface);
      CHECK(crease.lines.size() == 1 && cracks(landscape) == 0, "{} lines at {}", crease.lines.size(), reach);
      const std::vector<Vec>& line = crease.lines.front();
      for (size_t at = 1; at < line.size(); ++at) {
        const Vec p = (line[at - 1] + line[at]) / 2;
        const double away =
            std::abs(p.y() - 2 * p.x() * p.x() + 1) / std::hypot(1, 4 * p.x()) / landscape.frame.pixel.x();
        CHECK(away < 0.15, "{} pixels at {}", away, reach);
      }
    }
  }

  static void polesPartTheSheets() {
    for (const Box& box : {usual, shifted}) {
      const Landscape landscape = landscapeOf("1/(xy)", box);
      QCOMPARE(sheets(landscape.surface), 4);
      QVERIFY(landscape.frame.heights.hi > 2 && landscape.frame.heights.hi < 20 && landscape.frame.heights.lo > -20);
      QCOMPARE(sheets(landscapeOf("1/(x-y)", box).surface), 2);
      QCOMPARE(sheets(landscapeOf("tan(x)+y", box).surface), 3);
    }
  }

  static void holesFollowTheDomain() {
    QVERIFY(std::abs(coveredArea(landscapeOf("sqrt(1-x^2-y^2)", shifted).surface.mesh) - std::numbers::pi) < 1e-3);
    QVERIFY(landscapeOf("log(-1-x^2)").surface.mesh.triangles.empty());
  }

  static void onlyTrueKinksAreKinks() {
    const double ring = 2 * std::numbers::pi;
    const std::vector<std::pair<const char*, double>> cases{{"abs(x)", 4},
                                                            {"abs(x-0.3)+abs(2x-0.6)", 4},
                                                            {"relu(x-0.3)-relu(0.3-x)", 0},
                                                            {"huber(x-y,0.7)", 0},
                                                            {"abs(x-0.3)^1.5", 0},
                                                            {"abs(x^2+y^2-1)", ring},
                                                            {"abs((x-0.3)^2+(y-0.1)^2-0.0025)", 0.05 * ring},
                                                            {"abs((x-0.3)(y-0.1))", 8},
                                                            {"max(x,y,0)", 4 + std::sqrt(8)},
                                                            {"norm(x-0.3,y-0.1)", 0},
                                                            {"norm(x-0.3,2x-0.6)", 4},
                                                            {"max(0,0.0001-abs(x-0.3))+y", 12},
                                                            {"if(x<0.3,0,1)", 4},
                                                            {"norm(relu(x-0.3),relu(y-0.1))", 4.4}};
    for (const auto& [formula, length] : cases) {
      const double found = kinkLength(landscapeOf(formula));
      CHECK(std::abs(found - length) <= 0.01 * length, "{}: {}", formula, found);
    }
  }

  static void valleysRidgesAndSeamsAreToldApart() {
    const double ring = 2 * std::numbers::pi;
    const std::vector<std::pair<const char*, Vec>> cases{
        {"abs(x)-abs(y-0.3)", {4, 4, 0}},       {"(x-0.3)abs(y-0.1)", {1.7, 2.3, 0}},
        {"abs(abs(x)-1)", {8, 4, 0}},           {"1e-9min(x^2+y^2,1)", {0, ring, 0}},
        {"huber(x,0.7)+abs(y)", {4, 0, 8}},     {"relu(x^2+y^2-1)^2", {0, 0, ring}},
        {"abs(x-0.3)^1.5", {0, 0, 4}},          {"relu(x^2+y^2-1)^3", {0, 0, 0}},
        {"(relu(x-y)-relu(y-x))^2", {0, 0, 0}}, {"norm(x-0.3,y)", {0, 0, 0}},
        {"if(x<0.3,x,-1-x)", {8, 0, 0}}};
    for (const auto& [formula, lengths] : cases) {
      const Landscape landscape = landscapeOf(formula);
      const auto length = [&](Role kind) { return lengthOf(kinkCurves(landscape.frame, landscape.surface, kind)); };
      const Vec found(length(Role::Kink), length(Role::Ridge), length(Role::Seam));
      CHECK(largest(found - lengths) < 0.01, "{}: {}", formula, textOf(found));
    }
  }

  static void aSecondGraphHasItsCreaseAndItsRim() {
    const Problem problem = Problem::of(objectiveOf("x^2+y^2"));
    Budget budget;
    const LayerQuery query{problem, *problem.whole, 2, frameOf(*problem.whole, usual, 800, 500), {}, {}, {}, budget};
    const auto model = objectiveOf("1+abs(x-0.3)");
    const std::vector<Mark> marks = graphMarks(query, "model", Role::Model, model, {Vec(-1, -1, 0), Vec(1, 0.5, 0)});
    const auto& mesh = std::get<Mesh>(marks.at(0).shape);
    QVERIFY(std::abs(coveredArea(mesh) - 3) < 1e-9);
    for (const auto& [a, b, c] : mesh.triangles) {
      const Vec middle = (mesh.points[a] + mesh.points[b] + mesh.points[c]) / 3;
      QVERIFY(std::abs(model->value(flat(middle)) - middle.z()) < 1e-12);
    }
    QVERIFY(std::abs(lengthOf(std::get<Curves>(marks.at(1).shape)) - 7) < 1e-9);
    QVERIFY(std::abs(lengthOf(std::get<Curves>(marks.at(2).shape)) - 1.5) < 1e-9);
  }

  static void aFieldsGraphHasHolesAndSlopes() {
    Field field{.box = usual, .counts = {81, 81, 1}};
    objectiveOf("3x-y+0.000001sqrt(2.25-x^2-y^2)")->sample(field);
    const std::vector<Mark> marks = graphMarks("field", Role::Envelope, field, 2, 0);
    const auto& mesh = std::get<Mesh>(marks.at(0).shape);
    QVERIFY(std::abs(coveredArea(mesh) / (2.25 * std::numbers::pi) - 0.98) < 0.02);
    QVERIFY((mesh.gradients[field.size() / 2] - Vec(3, -1, 0)).norm() < 1e-5);
    QCOMPARE(std::get<Curves>(marks.at(1).shape).lines.size(), 1U);
  }

  static void tipsAndSpikesAreNotMissed() {
    const auto lowest = [](const Landscape& landscape) {
      return *std::ranges::min_element(landscape.surface.mesh.points, {}, [](const Vec& p) { return p.z(); });
    };
    QVERIFY((lowest(landscapeOf("norm(x-0.3,y-0.1)")) - Vec(0.3, 0.1, 0)).norm() < 1e-12);
    QVERIFY(lowest(landscapeOf("x/8-exp(-4000((x-0.31)^2+(y-0.17)^2))")).z() < -0.95);
  }

  static void levelCurvesKeepTheirCorners() {
    const Landscape landscape = landscapeOf("abs(x-0.3)+abs(y-0.1)", shifted);
    const Curves diamond = levelCurves(landscape.frame, landscape.surface, {1});
    QCOMPARE(diamond.lines.size(), 1U);
    const Box extent = Box::around(diamond.lines.front());
    QVERIFY((extent.lo - Vec(-0.7, -0.9, 1)).norm() < 1e-4 && (extent.hi - Vec(1.3, 1.1, 1)).norm() < 1e-4);
  }

  static void randomMeshesCoverTheBoxWithoutCracks() {
    for (unsigned seed = 0; seed < 60; ++seed) {
      RandomFormulas random(seed, 2);
      const std::string formula = random.nested(3, seed % 3 == 0 ? &RandomFormulas::linear : &RandomFormulas::curved);
      const Box& box = seed % 2 == 0 ? usual : shifted;
      const Landscape landscape = landscapeOf(formula, box);
      CHECK(std::abs(coveredArea(landscape.surface.mesh) / box.size().head<2>().prod() - 1) < 1e-6 &&
                cracks(landscape) == 0,
            "{}: {} cracks", formula, cracks(landscape));
      CHECK(meshError(landscape) < 0.75, "{}: {}", formula, meshError(landscape));
    }
  }

  static void theProbeLandsExactlyOnKinksAndJunctions() {
    const Landscape curved = landscapeOf(valley, shifted);
    RandomFormulas random(6, 2);
    for (int trial = 0; trial < 300; ++trial) {
      const double x = random.real(-1.1, 1.1);
      QCOMPARE(verticesAtSnap(curved, Vec(x, 2 * x * x - 1, 0) + random.point(0.02)), 2U);
    }
    QCOMPARE(verticesAtSnap(curved, Vec(0, 0, 0)), 1U);
    QCOMPARE(verticesAtSnap(landscapeOf("abs(x^2+y^2-2)+abs(y-sin(x))", shifted), Vec(1.11, 0.88, 0)), 4U);
    QCOMPARE(verticesAtSnap(landscapeOf("max(2x+y,-2x+y,(x^2+y^2)/2-y)", shifted), Vec(0.02, 0.01, 0)), 3U);
    QVERIFY(verticesAtSnap(landscapeOf("norm(3x-1,y-x)", shifted), Vec(0.34, 0.32, 0)) > 20);
    for (const char* formula : {"max(0,min(y,x^2-y))", "abs(xy)"}) {
      const Landscape landscape = landscapeOf(formula, shifted);
      CHECK(snapToKinks(landscape, Vec(0.02, 0.01, 0), 8 * landscape.frame.pixel).isZero(0), "{}", formula);
    }
  }
};

QTEST_APPLESS_MAIN(LandscapeTest)
#include "landscape_test.moc"
