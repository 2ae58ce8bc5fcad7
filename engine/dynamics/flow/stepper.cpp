#include "engine/dynamics/flow/stepper.h"

#include <array>
#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>

namespace crease {
namespace {

namespace odeint = boost::numeric::odeint;

template <class State>
Vec vecOf(const State& state) {
  return {state[0], state[1], state[2]};
}

template <class State>
State& fill(State& state, const Vec& vector) {
  for (int axis = 0; axis < Vec::SizeAtCompileTime; ++axis) state[axis] = vector[axis];
  return state;
}

auto systemOf(const VectorField& field) {
  return [&field](const auto& state, auto& rate, double /*time*/) { fill(rate, field(vecOf(state))); };
}

}  // namespace

OdeStep explicitStep(const VectorField& field, const Vec& point, const Vec& velocity, double duration) {
  using State = std::array<double, Vec::SizeAtCompileTime>;
  State state{};
  State rate{};
  State error{};
  odeint::runge_kutta_dopri5<State>().do_step(systemOf(field), fill(state, point), fill(rate, velocity), 0.0, duration,
                                              error);
  return {vecOf(state), vecOf(rate), vecOf(error)};
}

Mat jacobianOf(const VectorField& field, const Vec& point, const Vec& spacing) {
  Mat jacobian;
  for (int axis = 0; axis < Vec::SizeAtCompileTime; ++axis) {
    const Vec ahead = point + spacing[axis] * Vec::Unit(axis);
    const Vec behind = point - spacing[axis] * Vec::Unit(axis);
    jacobian.col(axis) = (field(ahead) - field(behind)) / (ahead[axis] - behind[axis]);
  }
  return jacobian;
}

}  // namespace crease
