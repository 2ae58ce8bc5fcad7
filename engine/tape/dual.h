#pragma once

#include <array>

#include "engine/basics/geometry.h"
#include "engine/formula/rounded.h"

namespace crease {

inline double lead(double a) { return a; }
inline double lead(const Rounded& a) { return a.value; }

/// The chain rule's product. What does not move has no effect, even through an infinite slope: sqrt(relu(x)) is flat
/// for negative x.
inline double chain(double slope, double inner) { return inner == 0 ? 0 : slope * inner; }
inline Rounded chain(Rounded slope, Rounded inner) {
  return inner.value == 0 && !std::isfinite(slope.value) ? Rounded() : slope * inner;
}

/// A value and its gradient: forward-mode differentiation over any kind of number. Dual<Dual<double>> has the Hessian.
template <class T>
struct Dual {
  T value{0.0};
  std::array<T, maxDimension> slope{T(0.0), T(0.0), T(0.0)};

  Dual() = default;
  explicit Dual(double constant) : value(constant) {}
  Dual(const T& level, const std::array<T, maxDimension>& gradient) : value(level), slope(gradient) {}

  static Dual variable(const T& level, int axis) {
    Dual result;
    result.value = level;
    result.slope[axis] = T(1.0);
    return result;
  }

  /// g(this), given g's value and derivative here.
  [[nodiscard]] Dual through(const T& level, const T& rate) const {
    return {level, {chain(rate, slope[0]), chain(rate, slope[1]), chain(rate, slope[2])}};
  }
};

using Jet = Dual<double>;

inline Vec gradientOf(const Jet& jet) { return {jet.slope[0], jet.slope[1], jet.slope[2]}; }

template <class T>
double lead(const Dual<T>& a) {
  return lead(a.value);
}

template <class T>
Dual<T> chain(const Dual<T>& slope, const Dual<T>& inner) {
  const auto part = [&](int i) { return chain(slope.value, inner.slope[i]) + chain(slope.slope[i], inner.value); };
  return {chain(slope.value, inner.value), {part(0), part(1), part(2)}};
}

template <class T>
inline Dual<T> operator+(const Dual<T>& a, const Dual<T>& b) {
  return {a.value + b.value, {a.slope[0] + b.slope[0], a.slope[1] + b.slope[1], a.slope[2] + b.slope[2]}};
}

template <class T>
inline Dual<T> operator-(const Dual<T>& a, const Dual<T>& b) {
  return {a.value - b.value, {a.slope[0] - b.slope[0], a.slope[1] - b.slope[1], a.slope[2] - b.slope[2]}};
}

template <class T>
inline Dual<T> operator-(const Dual<T>& a) {
  return {-a.value, {-a.slope[0], -a.slope[1], -a.slope[2]}};
}

template <class T>
inline Dual<T> operator*(const Dual<T>& a, const Dual<T>& b) {
  const auto part = [&](int i) { return a.value * b.slope[i] + b.value * a.slope[i]; };
  return {a.value * b.value, {part(0), part(1), part(2)}};
}

template <class T>
inline Dual<T> operator/(const Dual<T>& a, const Dual<T>& b) {
  const T quotient = divide(a.value, b.value);
  const auto part = [&](int i) { return (a.slope[i] - quotient * b.slope[i]) / b.value; };
  return {quotient, {part(0), part(1), part(2)}};
}

template <class T>
inline Dual<T> square(const Dual<T>& a) {
  const T twice = T(2.0) * a.value;
  return {square(a.value), {twice * a.slope[0], twice * a.slope[1], twice * a.slope[2]}};
}

template <class T>
Dual<T> apply(Op op, const Dual<T>& a) {
  const T value = apply(op, a.value);
  return a.through(value, slopeOf(op, a.value, [&]() -> const T& { return value; }));
}

template <class T>
Dual<T> power(const Dual<T>& a, double exponent) {
  return a.through(power(a.value, exponent), T(exponent) * power(a.value, exponent - 1));
}

template <class T>
Dual<T> raise(const Dual<T>& a, const Dual<T>& b) {
  const T value = raise(a.value, b.value);
  return a.through(value, b.value * raise(a.value, b.value - T(1.0))) +
         b.through(T(0.0), value * apply(Op::Log, a.value));
}

}  // namespace crease
