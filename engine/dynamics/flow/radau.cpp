#include "engine/dynamics/flow/radau.h"

#include <Eigen/LU>

#include "engine/basics/geometry.h"
#include "engine/formula/operations.h"

namespace crease {
namespace {

using Stages = Eigen::Matrix<double, 9, 1>;

Vec radauNodes() { return {(4 - std::sqrt(6.0)) / 10, (4 + std::sqrt(6.0)) / 10, 1}; }

/// From the moves to the three nodes to the slopes there of the cubic through them.
Mat differentiationAt(const Vec& nodes) {
  Mat values;
  Mat slopes;
  for (int order = 1; order <= 3; ++order) {
    values.col(order - 1) = nodes.array().pow(order);
    slopes.col(order - 1) = order * nodes.array().pow(order - 1);
  }
  return slopes * values.inverse();
}

/// The cubic whose slope at each node is the field's. Its end velocity is free of the field's stiff rounding.
OdeStep collocate(const VectorField& field, const Jacobian& jacobian, const OdeStep& from, double duration,
                  const Vec& allowed) {
  static const Mat differentiation = differentiationAt(radauNodes());
  Mat moves = duration * from.velocity * radauNodes().transpose();
  double previous = infinity;
  for (int iteration = 0; iteration < 12 && moves.allFinite(); ++iteration) {
    Mat defects = -moves * differentiation.transpose();
    Eigen::Matrix<double, 9, 9> system;
    for (Eigen::Index stage = 0; stage < 3; ++stage) {
      for (Eigen::Index other = 0; other < 3; ++other)
        system.block<3, 3>(3 * stage, 3 * other) = differentiation(stage, other) * Mat::Identity();
      system.block<3, 3>(3 * stage, 3 * stage) -= duration * jacobian(from.point + moves.col(stage));
      defects.col(stage) += duration * field(from.point + moves.col(stage));
    }
    const Stages change = system.partialPivLu().solve(Stages(defects.reshaped()));
    moves += change.reshaped(3, 3);
    const double size = (change.reshaped(3, 3).array().abs().colwise() / allowed.array()).maxCoeff();
    // Changes that stop shrinking have reached the field's rounding.
    if (size <= 0.02 || (size <= 1 && size > previous / 2))
      return {from.point + moves.col(2), moves * differentiation.row(2).transpose() / duration, Vec::Zero()};
    previous = size;
  }
  return {Vec::Constant(undefined), Vec::Constant(undefined), Vec::Constant(undefined)};
}

}  // namespace

OdeStep stiffStep(const VectorField& field, const Jacobian& jacobian, const Vec& point, const Vec& velocity,
                  double duration, const Vec& allowed) {
  OdeStep start{point, velocity, Vec::Zero()};
  if (duration == 0) return start;
  OdeStep whole = collocate(field, jacobian, start, duration, allowed);
  if (!whole.point.allFinite()) return whole;
  OdeStep halves =
      collocate(field, jacobian, collocate(field, jacobian, start, duration / 2, allowed), duration / 2, allowed);
  halves.error = (whole.point - halves.point) / 8;
  return halves;
}

}  // namespace crease
