#include "engine/landscape/cube_contents.h"

#include <Eigen/Geometry>
#include <bit>
#include <set>

#include "engine/landscape/meshes.h"
#include "engine/landscape/tetrahedra.h"

namespace crease {
namespace {

constexpr unsigned seamBits = CutCube::seamBits;

int codimensionAt(const CutCube& cube, SeamGauge& gauge, const Vec& point, unsigned surfaces) {
  const CutCube::Functions functions = cube.functionsOf(surfaces);
  return functions.empty() ? 0 : gauge.codimension(point, {functions.data(), functions.size()});
}

class LevelTracer {
 public:
  LevelTracer(const Objective& objective, CutCube& cube, SeamGauge& gauge, double level, LooseSheet& sheet)
      : objective_(objective), cube_(cube), gauge_(gauge), level_(level), sheet_(sheet) {}

  void trace(const CutCube::Tetrahedron& tetrahedron) {
    boost::container::static_vector<Crossing, 4> ring;
    for (const auto& edge : crossedEdges(tetrahedron, [this](int corner) { return cube_[corner].value > level_; })) {
      const auto [entry, isNew] = crossings_.try_emplace(edge);
      if (isNew) entry->second = cube_.levelCrossing(edge[0], edge[1], level_);
      if (!entry->second) return;
      ring.push_back({edge, *entry->second, cube_[edge[0]].on & cube_[edge[1]].on});
    }
    if (ring.empty()) return;
    const unsigned sides = cube_.positiveSides(tetrahedron);
    boost::container::static_vector<int, 4> polygon;
    for (size_t at = 0; at < ring.size(); ++at) {
      const Crossing& next = ring[(at + 1) % ring.size()];
      polygon.push_back(vertexOf(ring[at], tetrahedron, sides));
      const unsigned shared = ring[at].on & next.on;
      if ((shared & ~seamBits) != 0) sheet_.rim.push_back({ring[at].point, next.point});
      if ((shared & sides) != 0 && codimensionAt(cube_, gauge_, (ring[at].point + next.point) / 2, shared) > 0)
        sheet_.edges.push_back({ring[at].point, next.point});
    }
    addPolygon(sheet_.mesh, {polygon.data(), polygon.size()});
  }

 private:
  struct Crossing {
    std::array<int, 2> edge;
    Vec point;
    unsigned on;
  };

  /// Tetrahedra of one piece share it.
  int vertexOf(const Crossing& crossing, const CutCube::Tetrahedron& tetrahedron, unsigned sides) {
    Mesh& mesh = sheet_.mesh;
    const auto [entry, isNew] = vertices_.try_emplace({crossing.edge, sides}, static_cast<int>(mesh.points.size()));
    if (!isNew) return entry->second;
    // A little way inside, since a cone has no gradient on its axis.
    Vec inward = Vec::Zero();
    for (const int corner : tetrahedron) inward += cube_[corner].point - crossing.point;
    thread_local std::vector<Jet> jets;
    thread_local Branches branches;
    cube_.setBranches(tetrahedron, branches);
    objective_.evaluate(crossing.point + 1e-6 * inward, branches, jets);
    mesh.points.push_back(crossing.point);
    mesh.gradients.push_back(gradientOf(jets.back()).allFinite() ? gradientOf(jets.back()) : Vec::Zero());
    return entry->second;
  }

  const Objective& objective_;
  CutCube& cube_;
  SeamGauge& gauge_;
  double level_;
  LooseSheet& sheet_;
  boost::container::flat_map<std::array<int, 2>, std::optional<Vec>> crossings_;
  boost::container::flat_map<std::pair<std::array<int, 2>, unsigned>, int> vertices_;
};

/// The face that is opposite one corner. Of the two tetrahedra that share it, that on the positive side adds it.
void addFace(const CutCube& cube, SeamGauge& gauge, CutCube::Tetrahedron corners, int opposite, LooseSheet& sheet) {
  std::swap(corners[opposite], corners[3]);
  const std::array face{&cube[corners[0]], &cube[corners[1]], &cube[corners[2]]};
  const unsigned seams = face[0]->on & face[1]->on & face[2]->on & ~cube[corners[3]].on & seamBits;
  if (seams == 0 || !(cube[corners[3]].tests[std::countr_zero(seams)] > 0)) return;
  const Vec middle = (face[0]->point + face[1]->point + face[2]->point) / 3;
  if (codimensionAt(cube, gauge, middle, 1U << std::countr_zero(seams)) != 1) return;
  const int first = static_cast<int>(sheet.mesh.points.size());
  const Vec normal = (face[1]->point - face[0]->point).cross(face[2]->point - face[0]->point);
  for (int at = 0; at < 3; ++at) {
    const CutCube::Vertex& next = *face[(at + 1) % 3];
    sheet.mesh.points.push_back(face[at]->point);
    sheet.mesh.gradients.push_back(normal);
    if ((face[at]->on & next.on & ~seamBits) != 0) sheet.rim.push_back({face[at]->point, next.point});
  }
  sheet.mesh.triangles.push_back({first, first + 1, first + 2});
}

}  // namespace

void addLevelSurface(const Objective& objective, CutCube& cube, SeamGauge& gauge, double level, LooseSheet& sheet) {
  LevelTracer tracer(objective, cube, gauge, level, sheet);
  for (const CutCube::Tetrahedron& tetrahedron : cube.tetrahedra()) tracer.trace(tetrahedron);
}

void addKinks(const CutCube& cube, SeamGauge& gauge, CubeContents& contents) {
  std::set<std::pair<int, int>> edges;
  for (const CutCube::Tetrahedron& corners : cube.tetrahedra()) {
    for (int at = 0; at < 4; ++at) {
      addFace(cube, gauge, corners, at, contents.kinks);
      for (int other = 0; other < at; ++other) {
        if (std::popcount(cube[corners[at]].on & cube[corners[other]].on & seamBits) > 1)
          edges.insert(std::minmax(corners[at], corners[other]));
      }
    }
  }
  for (const auto& [from, to] : edges) {
    if (codimensionAt(cube, gauge, (cube[from].point + cube[to].point) / 2, cube[from].on & cube[to].on) == 2)
      contents.curves.push_back({cube[from].point, cube[to].point});
  }
  for (int vertex = 0; vertex < cube.vertexCount(); ++vertex) {
    const CutCube::Vertex& at = cube[vertex];
    if (std::popcount(at.on & seamBits) > 2 && codimensionAt(cube, gauge, at.point, at.on) == 3)
      contents.junctions.push_back(at.point);
  }
}

}  // namespace crease
