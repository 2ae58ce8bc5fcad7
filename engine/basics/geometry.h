#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

namespace crease {

/// A point or a direction. Problems in fewer than three variables leave the last coordinates at zero.
using Vec = Eigen::Vector3d;
using Mat = Eigen::Matrix3d;

constexpr int maxDimension = 3;

inline Vec toVec(std::span<const double> coordinates) {
  Vec point = Vec::Zero();
  for (int axis = 0; axis < std::ssize(coordinates) && axis < maxDimension; ++axis) point[axis] = coordinates[axis];
  return point;
}

inline std::vector<double> coordinatesOf(const Vec& point, int dimension) {
  return {point.data(), point.data() + dimension};
}

inline double largest(const Vec& vector) { return vector.cwiseAbs().maxCoeff(); }

inline Vec centroid(std::span<const Vec> points) {
  Vec sum = Vec::Zero();
  for (const Vec& point : points) sum += point;
  return sum / static_cast<double>(points.size());
}

inline Vec nearestOnSegment(const Vec& point, const Vec& from, const Vec& to) {
  const Vec along = to - from;
  const double length = along.squaredNorm();
  return length > 0 ? Vec(from + std::clamp((point - from).dot(along) / length, 0.0, 1.0) * along) : from;
}

/// An axis-parallel box.
struct Box {
  Vec lo = Vec::Zero();
  Vec hi = Vec::Zero();

  [[nodiscard]] Vec size() const { return hi - lo; }
  [[nodiscard]] Vec centre() const { return (lo + hi) / 2; }
  [[nodiscard]] Vec at(const Vec& fraction) const { return lo + fraction.cwiseProduct(size()); }
  [[nodiscard]] bool contains(const Vec& point) const {
    return (point.array() >= lo.array()).all() && (point.array() <= hi.array()).all();
  }
  [[nodiscard]] Box half(int axis, bool upper) const {
    Box part = *this;
    (upper ? part.lo : part.hi)[axis] = centre()[axis];
    return part;
  }
  [[nodiscard]] Box grown(const Vec& margin) const { return {lo - margin, hi + margin}; }
  bool operator==(const Box& other) const { return lo == other.lo && hi == other.hi; }

  static Box around(std::span<const Vec> points) {
    Box box{points.front(), points.front()};
    for (const Vec& point : points) box = {box.lo.cwiseMin(point), box.hi.cwiseMax(point)};
    return box;
  }
};

}  // namespace crease
