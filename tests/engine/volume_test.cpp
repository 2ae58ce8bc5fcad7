#include "engine/landscape/volume.h"

#include <Eigen/Geometry>

#include "engine/convex/solid.h"
#include "engine/landscape/meshes.h"
#include "engine/landscape/seam_axes.h"
#include "engine/layers/ground.h"
#include "tests/engine/support.h"

using namespace crease;
using namespace crease::testing;

namespace {

constexpr double pi = std::numbers::pi;
const Box usual{Vec::Constant(-2), Vec::Constant(2)};
const Box shifted{Vec(-1.93, -2.11, -2.05), Vec(2.07, 1.89, 1.95)};

Volume volumeOf(const std::string& formula, std::vector<double> levels, const Box& box = shifted, int cells = 16) {
  const auto objective = objectiveOf(formula, 3);
  Budget budget(1e9);
  return surveyVolume({*objective, frameOf(*objective, box, 600, 400), std::move(levels), cells}, budget);
}

double areaOf(const Mesh& mesh) {
  double area = 0;
  for (const auto& [a, b, c] : mesh.triangles)
    area += (mesh.points[b] - mesh.points[a]).cross(mesh.points[c] - mesh.points[a]).norm() / 2;
  return area;
}

double lengthOf(const Curves& curves) {
  double length = 0;
  for (const std::vector<Vec>& line : curves.lines) {
    for (size_t at = 1; at < line.size(); ++at) length += (line[at] - line[at - 1]).norm();
  }
  return length;
}

bool near(double found, double expected, double share) { return std::abs(found - expected) <= share * expected; }

Ground groundOf(const std::string& formula, const Box& box = usual, double operations = 6e6) {
  Budget budget(operations);
  return spaceGround({objectiveOf(formula, 3), box, 600, 400, budget});
}

template <class Kind>
const Kind& shapeOf(const Ground& ground, const std::string& id) {
  return std::get<Kind>(ground.marks.at(std::ranges::find(ground.marks, id, &Mark::id) - ground.marks.begin()).shape);
}

}  // namespace

class VolumeTest : public QObject {
  Q_OBJECT
 private slots:
  static void anOctahedronHasTrueEdgesAtAnyScale() {
    for (const double size : {1.0, 1e-7, 1e6}) {
      for (const Box& box : {usual, shifted}) {
        const Volume volume = volumeOf("abs(x)+abs(y)+abs(z)", {size}, {size * box.lo, size * box.hi}, 8);
        const Sheet& level = volume.levels[0];
        CHECK(near(areaOf(level.mesh), 4 * std::sqrt(3) * size * size, 1e-6), "{}", areaOf(level.mesh));
        CHECK(near(lengthOf(level.edges), 12 * std::sqrt(2) * size, 1e-5), "{}", lengthOf(level.edges));
        QVERIFY(level.rim.lines.empty() && volume.complete);
        QVERIFY(volume.junctions.size() == 1 && volume.junctions[0].norm() < 1e-12 * size);
      }
    }
  }

  static void anUmbrellaCrossesItselfAndHasAHandle() {
    struct Case {
      const char* formula;
      double crossings;
      double handles;
    };
    for (const auto& [formula, crossings, handles] :
         {Case{"abs(x^2-z*y^2)", 1.95, 2.05}, Case{"abs((x-z/2)*y)", std::sqrt(20), 0}, Case{"abs(x^2+y^2-z)", 0, 0},
          Case{"relu(x*y)-relu(-x*y)+z", 0, 0}, Case{"abs(x^2)+y+z", 0, 0}}) {
      const auto objective = objectiveOf(formula, 3);
      Budget budget(1e9);
      const SeamAxes axes = seamAxes(*objective, frameOf(*objective, shifted, 600, 400), budget);
      CHECK(near(lengthOf(axes.crossings), crossings, 0.05), "{}: {}", formula, lengthOf(axes.crossings));
      CHECK(near(lengthOf(axes.handles), handles, 0.05), "{}: {}", formula, lengthOf(axes.handles));
    }
  }

  static void aPointerLandsOnTheAxisOfAnUmbrella() {
    const Ground ground = groundOf("abs(x^2-z*y^2)");
    for (const double z : {0.64, -0.5}) QCOMPARE(ground.snap(Vec(0.02, -0.03, z), Vec(0.06, 0.06, 0)), Vec(0, 0, z));
  }

  static void onlyTrueKinksAreKinks() {
    struct Case {
      const char* formula;
      double area;
      double length;
      size_t junctions;
    };
    const std::vector<Case> cases{{"abs(x)+abs(y)+abs(z)", 48, 12, 1},
                                  {"abs(x)+abs(y)-z^2", 32, 4, 0},
                                  {"abs(x-0.3)+abs(2x-0.6)", 16, 0, 0},
                                  {"relu(x)-relu(-x)+abs(y)+huber(z,1)", 16, 0, 0},
                                  {"norm(x,y)+z^2/2", 0, 4, 0},
                                  {"norm(x-0.3,y,z)", 0, 0, 1},
                                  {"norm(x^2+y^2-2,z)", 0, 2 * pi * std::sqrt(2), 0},
                                  {"abs(x^2+y^2+z^2-2)+abs(z)", 16 + 8 * pi, 2 * pi * std::sqrt(2), 0},
                                  {"if(x<0.3,y,y+1)", 16, 0, 0}};
    for (const auto& [formula, area, length, junctions] : cases) {
      for (const Box& box : {usual, shifted}) {
        const Volume volume = volumeOf(formula, {}, box);
        CHECK(near(areaOf(volume.kinks.mesh), area, 0.01) && near(lengthOf(volume.curves), length, 0.01) &&
                  volume.junctions.size() == junctions,
              "{}: {}, {}, {}", formula, areaOf(volume.kinks.mesh), lengthOf(volume.curves), volume.junctions.size());
      }
    }
  }

  static void holesAndPolesGetNoSurface() {
    QVERIFY(near(areaOf(volumeOf("z+0.000001sqrt(2.25-x^2-y^2-z^2)", {0}).levels[0].mesh), 2.25 * pi, 0.03));
    QVERIFY(near(areaOf(volumeOf("1/x", {1}).levels[0].mesh), 16, 1e-3));
    QCOMPARE(groundOf("log(-1-x^2)+z", usual, 1e9).marks.front().id, "nowhere");
  }

  static void randomLevelSurfacesLieOnTheirLevels() {
    for (unsigned seed = 0; seed < trials(30); ++seed) {
      RandomFormulas random(seed, 3);
      const std::string formula = random.nested(2, seed % 2 == 0 ? &RandomFormulas::linear : &RandomFormulas::curved);
      const auto objective = objectiveOf(formula, 3);
      const double level = objective->value(random.point(1));
      const Mesh mesh = volumeOf(formula, {level}, seed % 3 == 0 ? usual : shifted, 8).levels[0].mesh;
      for (const auto& [a, b, c] : mesh.triangles) {
        // The triangles of a piecewise affine function are exact all over.
        const Vec point = seed % 2 == 0 ? Vec((mesh.points[a] + mesh.points[b] + mesh.points[c]) / 3) : mesh.points[a];
        CHECK(std::abs(objective->value(point) - level) < 1e-4, "{} at {}", formula, textOf(point));
      }
    }
  }

  static void aFieldGivesItsLevelSurface() {
    Field field{.box = usual, .counts = {33, 29, 31}};
    objectiveOf("x^2+y^2+z^2", 3)->sample(field);
    const Mesh sphere = gridLevel(field, 2.1);
    QVERIFY(near(areaOf(sphere), 4 * pi * 2.1, 0.01) && rimOf(sphere).lines.empty());
  }

  static void levelsAroundAMinimumAreClosed() {
    for (const char* formula : {"abs(x)+abs(y)+abs(z)", "1000-norm(x,y,z)", "1e-8(norm(x,y)+z^2/2)"}) {
      const std::vector<double> levels = tellingLevels(*objectiveOf(formula, 3), usual);
      QCOMPARE(levels.size(), 3U);
      for (const Sheet& sheet : volumeOf(formula, levels).levels)
        CHECK(!sheet.mesh.triangles.empty() && sheet.rim.lines.empty(), "{}", formula);
    }
  }

  static void aSmallBudgetSaysSo() {
    const Ground ground = groundOf("abs(x)+abs(y)+abs(z)", usual, 1e5);
    QVERIFY(!ground.complete && shapeOf<Caption>(ground, "coarse").text.starts_with("Approximate"));
  }

  static void aTangleOfKinksIsLeftOut() {
    RandomFormulas random(1, 3);
    std::string formula = "0";
    for (int row = 0; row < 60; ++row) formula += fmt::format("+abs({}{:+})", random.linear(), random.real(-1, 1));
    const Volume volume = volumeOf(formula, {100});
    QVERIFY(volume.tangled && volume.kinks.mesh.triangles.empty() && !volume.levels[0].mesh.triangles.empty());
  }

  static void theProbeLandsOnTheSmallestStratumInReach() {
    const Vec reach = Vec::Constant(0.05);
    const Ground pyramid = groundOf("abs(x-0.3)+abs(y)+abs(z)");
    QCOMPARE(pyramid.snap({0.31, 0.01, -0.02}, reach), Vec(0.3, 0, 0));
    QCOMPARE(pyramid.snap({0.31, 0.01, 1.23456}, reach), Vec(0.3, 0, 1.23));
    QCOMPARE(pyramid.snap({0.31, 0.01, 0.0123456}, {0.05, 0.05, 0}), Vec(0.3, 0, 0.0123456));
    QCOMPARE(pyramid.snap({0.31, 0.01, 0}, {0.05, 0.05, 0}), Vec(0.3, 0, 0));
    QCOMPARE(groundOf("relu(x)-relu(-x)+z").snap({0.0213, 1, 1}, reach), Vec(0.02, 1, 1));
    QCOMPARE(groundOf("norm(x,y)+z").snap({0.0213, 1, 1}, reach), Vec(0.02, 1, 1));

    const Ground axis = groundOf("norm(xz-1,yz)");
    const Ground sphere = groundOf("abs(x^2+y^2+z^2-2)");
    RandomFormulas random(3, 3);
    for (int trial = 0; trial < 40; ++trial) {
      const double z = random.real(0.6, 1.8);
      const Vec onAxis = axis.snap(Vec(1 / z, 0, z) + random.point(0.02), reach);
      QVERIFY(objectiveOf("norm(xz-1,yz)", 3)->germAt(Site::at(onAxis))->clarke().curved);
      const Vec onSphere = sphere.snap(std::sqrt(2) * random.point(1).normalized() + random.point(0.02), reach);
      QCOMPARE(objectiveOf("abs(x^2+y^2+z^2-2)", 3)->germAt(Site::at(onSphere))->clarke().vertices.size(), 2U);
    }
  }

  static void aSliceIsALandscapeInItsPlane() {
    const auto objective = objectiveOf("abs(x^2+y^2+z^2-2)+x+2y+4z", 3);
    for (int axis = 0; axis < 3; ++axis) {
      Box box = shifted;
      box.lo[axis] = box.hi[axis] = 1;
      Budget budget(1e9);
      const Ground slice = sliceGround({objective, box, 400, 300, budget}, {-10, 25});
      const auto& kinks = shapeOf<Curves>(slice, "kinks");
      QVERIFY(near(lengthOf(kinks), 2 * pi, 1e-3) && kinks.lines[0][0][axis] == 1);
      const auto& raster = shapeOf<Raster>(slice, "values");
      QVERIFY(raster.box == box);
      Vec fraction = Vec::Constant(0.5 / raster.columns);
      fraction[axis == 0 ? 1 : 0] = 1 - fraction[0];
      QVERIFY(std::abs(raster.values[raster.columns - 1] - objective->value(box.at(fraction))) < 1e-4);
    }
  }

  static void aSolidHasOnlyItsTrueEdges() {
    std::vector<Vec> corners;
    corners.reserve(8);
    for (int at = 0; at < 8; ++at) corners.emplace_back(1e-6 * Vec(at & 1, at >> 1 & 1, at >> 2) + Vec(3e-6, 0, 0));
    const Solid cube = solidOf(corners);
    QCOMPARE(cube.edges.size(), 12U);
    for (const Solid::Face& face : cube.faces)
      QVERIFY(face.normal.dot(corners[face.corners[0]] - centroid(corners)) > 0);
    QVERIFY(solidOf(std::span(corners).first(4)).faces.empty());
  }
};

QTEST_APPLESS_MAIN(VolumeTest)
#include "volume_test.moc"
