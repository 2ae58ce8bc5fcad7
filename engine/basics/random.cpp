// SplitMix64. The standard library's distributions differ between its implementations, so they are not used.
#include "engine/basics/random.h"

#include <cmath>
#include <numbers>

namespace crease {

Random::Random(std::initializer_list<std::uint64_t> keys) {
  for (const std::uint64_t key : keys) {
    state_ ^= key;
    state_ = bits();
  }
}

std::uint64_t Random::bits() {
  std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
  mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
  return mixed ^ (mixed >> 31);
}

double Random::uniform() { return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52; }

double Random::normal() {
  const double radius = std::sqrt(-2 * std::log(uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

int Random::below(int count) { return static_cast<int>(uniform() * count); }

Vec Random::onSphere(int dimension) {
  Vec direction = Vec::Zero();
  for (int axis = 0; axis < dimension; ++axis) direction[axis] = normal();
  return direction.normalized();
}

Vec Random::inBall(int dimension) {
  const double radius = std::pow(uniform(), 1.0 / dimension);
  return radius * onSphere(dimension);
}

}  // namespace crease
