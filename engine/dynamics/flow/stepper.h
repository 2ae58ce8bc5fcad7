#pragma once

#include <Eigen/Core>
#include <functional>

namespace crease {

// As in geometry.h, which this file cannot include: it is compiled as C++17, for Boost 1.74's sake.
using Vec = Eigen::Vector3d;
using Mat = Eigen::Matrix3d;

using VectorField = std::function<Vec(const Vec&)>;

struct OdeStep {
  Vec point;
  Vec velocity;  ///< At `point`.
  Vec error;     ///< An estimate.
};

/// One Dormand-Prince step, of order 5. `velocity` is the field at `point`, or its limit if the field has none there.
OdeStep explicitStep(const VectorField& field, const Vec& point, const Vec& velocity, double duration);

/// By central differences, `spacing` apart along each axis.
Mat jacobianOf(const VectorField& field, const Vec& point, const Vec& spacing);

}  // namespace crease
