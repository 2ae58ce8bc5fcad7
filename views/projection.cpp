#include "views/projection.h"

#include <Eigen/LU>
#include <algorithm>

namespace crease {
namespace {

// A little more than the cube, since marks on its faces come with rounding errors.
constexpr double edge = 1 + 1e-6;

/// Moves `end` towards `other` until it is within the cube along `axis`. `other` must not be beyond the same face.
void pullIn(Vec& end, double& along, const Vec& other, double otherAlong, int axis) {
  if (std::abs(end[axis]) <= edge) return;
  const double face = std::copysign(edge, end[axis]);
  // Measuring from the other end keeps the digits when this one is far away.
  const double share = (face - other[axis]) / (end[axis] - other[axis]);
  end = other + share * (end - other);
  end[axis] = face;
  along = otherAlong + share * (along - otherAlong);
}

/// The part of a polygon that is not beyond one face of the cube.
std::vector<Vec> cutAtFace(const std::vector<Vec>& polygon, int axis, double side) {
  std::vector<Vec> kept;
  for (size_t index = 0; index < polygon.size(); ++index) {
    const Vec& from = polygon[index];
    const Vec& to = polygon[(index + 1) % polygon.size()];
    const bool inside = side * from[axis] <= edge;
    if (inside) kept.push_back(from);
    if (inside == (side * to[axis] <= edge)) continue;
    double along = 0;
    pullIn(kept.emplace_back(inside ? to : from), along, inside ? from : to, 0, axis);
  }
  return kept;
}

}  // namespace

Projection Projection::onto(const QRectF& plot, Box box, int across, int up) {
  const int depth = 3 - across - up;
  box.lo[depth] = box.hi[depth] = box.centre()[depth];
  Mat axes = Mat::Zero();
  axes(0, across) = plot.width() / 2;
  axes(1, up) = -plot.height() / 2;
  axes(2, depth) = 1;
  return {box, Vec(plot.center().x(), plot.center().y(), 0), axes, true, across, up};
}

Vec Projection::measured(Vec point) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (logarithmic[axis]) point[axis] = point[axis] == 0 ? -1e6 : std::log10(point[axis]);
  }
  return point;
}

Vec Projection::inCube(const Vec& point) const {
  Vec result = 2 * (measured(point) - bounds.centre()).cwiseQuotient(bounds.size());
  if (flat) result[3 - across - up] = 0;
  return result;
}

Vec Projection::unplace(const Vec& placed) const {
  Vec point = bounds.centre() + (axes.inverse() * (placed - origin)).cwiseProduct(bounds.size() / 2);
  for (int axis = 0; axis < 3; ++axis) {
    if (logarithmic[axis]) point[axis] = std::pow(10.0, point[axis]);
  }
  return point;
}

bool Projection::shows(const Vec& point) const { return (inCube(point).array().abs() <= edge).all(); }

std::optional<Clipped> Projection::clip(const Vec& from, const Vec& to) const {
  Clipped part{inCube(from), inCube(to)};
  if (!(part.from - part.to).allFinite()) return {};
  for (int axis = 0; axis < 3; ++axis) {
    const auto [least, most] = std::minmax(part.from[axis], part.to[axis]);
    if (least > edge || most < -edge) return {};
    pullIn(part.from, part.begin, part.to, part.end, axis);
    pullIn(part.to, part.end, part.from, part.begin, axis);
  }
  return Clipped{origin + axes * part.from, origin + axes * part.to, part.begin, part.end};
}

std::vector<Vec> Projection::clip(const std::vector<Vec>& polygon) const {
  std::vector<Vec> part;
  double reach = 0;
  for (const Vec& vertex : polygon) {
    if (!part.emplace_back(inCube(vertex)).allFinite()) return {};
    reach = std::max(reach, largest(part.back()));
  }
  for (int axis = 0; axis < 3 && reach > edge; ++axis) part = cutAtFace(cutAtFace(part, axis, 1), axis, -1);
  for (Vec& vertex : part) vertex = origin + axes * vertex;
  return part;
}

double DepthMap::at(QPointF pixel) const {
  const double column = (pixel.x() - area.left()) / area.width() * size.width();
  const double row = (pixel.y() - area.top()) / area.height() * size.height();
  const bool inside = column >= 0 && column < size.width() && row >= 0 && row < size.height();
  if (!inside) return -HUGE_VAL;
  return nearness[static_cast<size_t>(row) * size.width() + static_cast<size_t>(column)];
}

bool DepthMap::hides(const Vec& placed) const {
  if (nearness.empty()) return false;
  // Where the surface is seen at a glancing angle its nearness changes fast, so every neighbour has to agree.
  const double step = 0.8 * std::max(area.width() / size.width(), 1.0);
  return std::ranges::all_of(std::array<QPointF, 5>{{{0, 0}, {step, 0}, {-step, 0}, {0, step}, {0, -step}}},
                             [&](QPointF offset) { return at(pixelOf(placed) + offset) > placed.z() + bias; });
}

}  // namespace crease
