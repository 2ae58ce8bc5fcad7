#include "views/space/glass.h"

#include <vtkIdList.h>
#include <vtkNew.h>
#include <vtkPoints.h>
#include <vtkPolygon.h>

#include <Eigen/Geometry>
#include <Eigen/LU>

#include "engine/landscape/polylines.h"

namespace crease {
namespace {

/// On a curved solid, faces that meet at more than about 35° make a crease.
constexpr double creaseCosine = 0.82;

std::vector<Vec> inCube(const std::vector<Vec>& points, const Projection& projection) {
  std::vector<Vec> result;
  result.reserve(points.size());
  for (const Vec& point : points) result.push_back(projection.inCube(point));
  return result;
}

Mat normalsToScreen(const Projection& projection) { return projection.axes.inverse().transpose(); }

/// Empty if the polygon is convex, so that a fan will do.
std::vector<std::array<int, 3>> earsOf(const std::vector<Vec>& polygon, const Vec& normal) {
  const int count = static_cast<int>(polygon.size());
  bool convex = true;
  for (int at = 0; at < count; ++at) {
    const Vec& middle = polygon[(at + 1) % count];
    const Vec turn = (middle - polygon[at]).normalized().cross((polygon[(at + 2) % count] - middle).normalized());
    convex = convex && !(turn.dot(normal.normalized()) < -1e-6);
  }
  if (convex) return {};
  const vtkNew<vtkPolygon> cell;
  for (const Vec& point : polygon) cell->GetPointIds()->InsertNextId(cell->GetPoints()->InsertNextPoint(point.data()));
  const vtkNew<vtkIdList> corners;
  cell->Triangulate(corners);
  std::vector<std::array<int, 3>> ears(corners->GetNumberOfIds() / 3);
  for (int at = 0; at < 3 * std::ssize(ears); ++at) ears[at / 3][at % 3] = static_cast<int>(corners->GetId(at));
  return ears;
}

}  // namespace

const Solid& Solids::of(const Layer& owner, const ConvexSet& set, const Projection& projection) {
  Entry& entry = entries_[&set];
  if (entry.owner != owner || entry.bounds != projection.bounds)
    entry = {owner, projection.bounds, solidOf(inCube(set.vertices, projection))};
  return entry.solid;
}

void Solids::keepOnly(const std::vector<Layer>& layers) {
  std::erase_if(entries_, [&](const auto& entry) { return std::ranges::count(layers, entry.second.owner) == 0; });
}

Glazier::Glazier(Veil& veil, const Projection& projection)
    : veil_(veil), projection_(projection), toScreen_(normalsToScreen(projection)) {}

Tint Glazier::shade(const Vec& normalInCube, const Glass& glass) const {
  Vec normal = (toScreen_ * (normalInCube * (1 / largest(normalInCube)))).normalized();
  if (!normal.allFinite()) normal = Vec::UnitZ();
  const double clearness = 0.62 * std::clamp(2.5 * glass.outside * normal.z(), 0.0, 1.0);
  if (normal.z() < 0) normal = -normal;
  const double lit = std::max(normal.dot(Vec(0.52, -0.64, 0.56)), 0.0);
  const double grazing = (1 - normal.z()) * (1 - normal.z());
  Tint tint = tintOf(glass.colour, std::min(glass.opacity * (1 - clearness) * (1 + glass.rim * grazing), 0.9));
  // The side in the light goes towards white, and the other towards black.
  const auto paleness = static_cast<float>(0.5 * lit * lit);
  tint.head<3>() = tint.head<3>() * static_cast<float>(0.76 + 0.24 * lit) * (1 - paleness) + paleness * tint[3];
  return tint;
}

void Glazier::add(const Mesh& mesh, bool graph, const Glass& glass) {
  const Vec sides = projection_.bounds.size();
  const auto corner = [&](int at) {
    Vec normal = at < std::ssize(mesh.gradients) ? mesh.gradients[at] : Vec::Zero();
    if (graph) normal.z() = -1;
    return Veil::Corner{projection_.inCube(mesh.points[at]), shade(normal.cwiseProduct(sides), glass)};
  };
  veil_.addTriangles(static_cast<int>(mesh.points.size()), corner, mesh.triangles);
}

void Glazier::add(const std::vector<Vec>& polygon, const Glass& glass) {
  const std::vector<Vec> points = inCube(polygon, projection_);
  Vec normal = Vec::Zero();
  for (size_t at = 2; at < points.size(); ++at) normal += (points[at - 1] - points[0]).cross(points[at] - points[0]);
  if (!normal.allFinite()) return;
  const Tint tint = shade(normal, glass);
  std::vector<Veil::Corner> corners;
  corners.reserve(points.size());
  for (const Vec& point : points) corners.push_back({point, tint});
  if (const auto ears = earsOf(points, normal); ears.empty()) {
    veil_.addPolygon(corners);
  } else {
    veil_.addTriangles(static_cast<int>(corners.size()), [&](int at) { return corners[at]; }, ears);
  }
}

void Glazier::add(const ConvexSet& set, const Solid& solid, const Glass& glass) {
  if (solid.faces.empty()) add(set.vertices, glass);
  for (const Solid::Face& face : solid.faces) {
    // Far faces are fainter, so that the shading of the near ones tells the shape.
    const Tint tint = shade(face.normal, glass) * ((toScreen_ * face.normal).z() > 0 ? 1.15F : 0.3F);
    const auto corner = [&](int at) { return Veil::Corner{projection_.inCube(set.vertices[face.corners[at]]), tint}; };
    veil_.addPolygon(std::array{corner(0), corner(1), corner(2)});
  }
}

void Glazier::add(const Curves& curves, const QColor& colour, double width) {
  const Vec towardsEye = projection_.axes.row(2).normalized();
  const auto corner = [&](const Vec& point) {
    const Vec at = projection_.inCube(point);
    return Veil::Corner{at, tintOf(colour, std::clamp(0.75 + 0.4 * at.dot(towardsEye), 0.35, 1.0))};
  };
  for (const std::vector<Vec>& line : curves.lines) {
    for (size_t at = 1; at < line.size(); ++at) veil_.addLine(corner(line[at - 1]), corner(line[at]), width);
  }
}

std::vector<Mark> outlineMarks(const Mark& mark, const Solid& solid, const Projection& projection) {
  const auto& set = std::get<ConvexSet>(mark.shape);
  const Mat toScreen = normalsToScreen(projection);
  std::vector<Segment> near;
  std::vector<Segment> far;
  for (const auto& [ends, faces] : solid.edges) {
    const Vec& first = solid.faces[faces[0]].normal;
    const Vec& second = solid.faces[faces[1]].normal;
    const int facing = ((toScreen * first).z() > 0 ? 1 : 0) + ((toScreen * second).z() > 0 ? 1 : 0);
    if (facing == 1 || !set.curved || first.dot(second) < creaseCosine)
      (facing > 0 ? near : far).push_back({set.vertices[ends[0]], set.vertices[ends[1]]});
  }
  std::vector<Mark> marks;
  const auto add = [&](Shape shape, Stroke stroke) {
    marks.push_back({mark.id, mark.spaces, mark.role, std::move(shape), mark.index, stroke, {}, mark.when});
  };
  if (solid.faces.empty()) {
    Curves ring{{set.vertices}};
    ring.lines[0].push_back(set.vertices.front());
    add(std::move(ring), mark.stroke);
  } else {
    add(joinSegments(far, projection.bounds.size()), Stroke::Faint);
    add(joinSegments(near, projection.bounds.size()), mark.stroke);
  }
  if (!set.curved && set.vertices.size() <= 40 && (mark.spaces & inGradientSpace) != 0)
    add(Dots{set.vertices}, mark.stroke);
  return marks;
}

}  // namespace crease
