#pragma once

#include "engine/formula/operations.h"

namespace crease {

/// A number with a running bound on its rounding error.
///
/// A result that cannot be told from zero becomes zero. That is the engine's only notion of "equal": it finds the kink
/// of |x + y - 0.3| at (0.1, 0.2), and invents none for |x| at 1e-300.
struct Rounded {
  static constexpr double unit = 0x1p-53;

  double value = 0;
  double error = 0;

  Rounded() = default;
  explicit Rounded(double exact, double bound = 0) : value(exact), error(bound) {}

  /// A number that was read from decimal text.
  static Rounded typed(double number) {
    const bool whole = std::abs(number) < 0x1p53 && number == std::trunc(number);
    return Rounded(number, whole ? 0 : unit * std::abs(number));
  }

  /// The result of an operation that can cancel.
  static Rounded settled(double number, double inherited) {
    const double bound = inherited + unit * std::abs(number);
    return std::abs(number) <= 2 * bound && bound < infinity ? Rounded(0, bound + std::abs(number))
                                                             : Rounded(number, bound);
  }

  [[nodiscard]] int sign() const { return static_cast<int>(value > 0) - static_cast<int>(value < 0); }
};

inline Rounded operator-(Rounded a) { return Rounded(-a.value, a.error); }
inline Rounded operator+(Rounded a, Rounded b) { return Rounded::settled(a.value + b.value, a.error + b.error); }
inline Rounded operator-(Rounded a, Rounded b) { return a + -b; }

inline Rounded operator*(Rounded a, Rounded b) {
  const double product = a.value * b.value;
  return Rounded(product, std::abs(a.value) * b.error + (std::abs(b.value) + b.error) * a.error +
                              Rounded::unit * std::abs(product));
}

inline Rounded operator/(Rounded a, Rounded b) {
  const double quotient = divide(a.value, b.value);
  return Rounded(quotient,
                 (a.error + std::abs(quotient) * b.error) / std::abs(b.value) + Rounded::unit * std::abs(quotient));
}

inline Rounded square(Rounded a) { return a * a; }

inline Rounded apply(Op op, Rounded a) {
  if (op == Op::Tan && apply(Op::Cos, a).value == 0) return Rounded(undefined);
  const double value = apply(op, a.value);
  if (a.value == 0 && op == Op::Sqrt) return Rounded(0, std::sqrt(a.error));
  const double inherited = a.error == 0 ? 0 : std::abs(slopeOf(op, a.value, [value] { return value; })) * a.error;
  return Rounded::settled(value, inherited + 2 * Rounded::unit * std::abs(value));
}

inline Rounded raise(Rounded a, Rounded b) {
  const double value = raise(a.value, b.value);
  if (a.value == 0) return Rounded(value, b.value > 0 ? raise(a.error, b.value) : 0);
  const double relative = std::abs(b.value / a.value) * a.error + std::abs(std::log(std::abs(a.value))) * b.error;
  return Rounded(value, std::abs(value) * (relative + 2 * Rounded::unit));
}

inline Rounded power(Rounded a, double exponent) { return raise(a, Rounded::typed(exponent)); }

}  // namespace crease
