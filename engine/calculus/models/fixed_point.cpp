#include "engine/calculus/models/fixed_point.h"

#include <Eigen/Eigenvalues>
#include <algorithm>

namespace crease {
namespace {

/// One-sided differences. A negative `shift` takes them from the other side.
Mat jacobian(const PointMap& map, const Vec& point, const Vec& image, int dimension, double shift) {
  Mat matrix = Mat::Zero();
  for (int axis = 0; axis < dimension; ++axis)
    matrix.col(axis) = (map(point + shift * Vec::Unit(axis)) - image) / shift;
  return matrix;
}

std::vector<std::complex<double>> eigenvaluesOf(const Mat& matrix, int dimension) {
  const Eigen::Vector3cd all = Eigen::EigenSolver<Mat>(matrix, false).eigenvalues();
  std::vector<std::complex<double>> values(all.begin(), all.end());
  // Each axis that is no variable adds a zero.
  std::ranges::sort(values, {}, [](const auto& value) { return -std::abs(value); });
  values.resize(dimension);
  const auto rounded = [](double number) { return std::round(number * 1e6) / 1e6 + 0.0; };
  for (auto& value : values) value = {rounded(value.real()), rounded(value.imag())};
  std::ranges::sort(values, {}, [](const auto& value) { return std::pair(value.real(), value.imag()); });
  return values;
}

}  // namespace

std::optional<FixedPoint> fixedPointNear(const PointMap& map, const Vec& start, int dimension, double length) {
  const double shift = 1e-5 * length + 1e-9 * largest(start);
  Vec point = start;
  double stride = 1;
  for (int round = 0; round < 40; ++round) {
    const Vec image = map(point);
    const Mat slope = image.allFinite() ? jacobian(map, point, image, dimension, shift) : Mat::Constant(image.sum());
    if (!slope.allFinite()) return {};
    if (largest(image - point) <= 1e-11 * length + 1e-15 * largest(point)) {
      const Mat other = jacobian(map, point, image, dimension, -shift);
      const Vec shown = (image.array().abs() <= 1e-9 * length).select(0, image);
      if (!((slope - other).norm() <= 1e-2 * std::max(1.0, slope.norm()))) return FixedPoint{shown};
      return FixedPoint{shown, eigenvaluesOf((slope + other) / 2, dimension)};
    }
    // Least squares with a little damping leave out the directions in which the map is a translation.
    const Mat lag = Mat::Identity() - slope;
    const Vec newton = (lag.transpose() * lag + 1e-10 * Mat::Identity()).inverse() * lag.transpose() * (image - point);
    const Vec drift = image - point - lag * newton;
    const bool drifting = drift.norm() > 1e-3 * (image - point).norm();
    const Vec move = newton + stride * drift;
    const bool overshoots = drifting && (map(point + move) - point - move).dot(drift) < 0;
    if (!overshoots || stride <= 1) point += move * std::min(1.0, length / move.norm());
    stride = !drifting ? 1 : overshoots ? std::max(1.0, stride / 4) : 2 * stride;
  }
  return {};
}

}  // namespace crease
