#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

// The operations that every formula is reduced to, and their derivatives.
//
// Each kind of number (double, Rounded, Interval, Dual, Series, Symbol) has the four arithmetic operators and
// `square`, `apply`, `power` and `raise`. What is written here in those terms serves them all.
// NaN means undefined, and that includes division by zero and log(0). Infinity means overflow.
namespace crease {

enum class Op : std::uint8_t {
  Constant,
  Input,
  Add,
  Subtract,
  Multiply,
  Divide,
  Raise,  ///< a^b
  Negate,
  Square,
  Power,  ///< a^p for a constant p that is not whole
  Sqrt,
  Exp,
  Log,
  Log10,
  Sin,
  Cos,
  Tan,
  Atan,
  Sinh,
  Cosh,
  Tanh,
  Softplus,
  Sigmoid,
  Norm,  ///< A cone: the p-th root of a sum of p-th powers whose terms are known. Nearly always p = 2.
  // Switches: `a` where the test is positive and `b` elsewhere. They differ only in what else is known about them.
  Abs,
  Max,
  Min,
  If,  ///< The only switch that may jump.
};

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

constexpr bool isSwitch(Op op) { return op >= Op::Abs; }

inline double square(double a) { return a * a; }
inline double divide(double a, double b) { return b == 0 ? undefined : a / b; }
/// A function of one argument, from Sqrt to Sigmoid.
double apply(Op op, double a);
double raise(double a, double b);
inline double power(double a, double exponent) { return raise(a, exponent); }

template <class T>
T divide(const T& a, const T& b) {
  return a / b;
}

/// The derivative of `apply(op, a)`. `value()` gives `apply(op, a)` to those that need it.
template <class T, class Value>
T slopeOf(Op op, const T& a, const Value& value) {
  switch (op) {
    case Op::Exp: return value();
    case Op::Log: return T(1.0) / a;
    case Op::Log10: return T(std::numbers::log10e) / a;
    case Op::Sin: return apply(Op::Cos, a);
    case Op::Cos: return -apply(Op::Sin, a);
    case Op::Tan: return T(1.0) + square(value());
    case Op::Atan: return T(1.0) / (T(1.0) + square(a));
    case Op::Sinh: return apply(Op::Cosh, a);
    case Op::Cosh: return apply(Op::Sinh, a);
    case Op::Tanh: return T(1.0) - square(value());
    case Op::Softplus: return apply(Op::Sigmoid, a);
    case Op::Sigmoid: {
      const T level = value();
      return level * (T(1.0) - level);
    }
    default: return T(0.5) / value();  // Sqrt
  }
}

/// The result of any operation with operands, other than a switch.
template <class T>
[[gnu::always_inline]] inline T compute(Op op, const T& a, const T& b, double exponent) {
  switch (op) {
    case Op::Add: return a + b;
    case Op::Subtract: return a - b;
    case Op::Multiply: return a * b;
    case Op::Divide: return divide(a, b);
    case Op::Raise: return raise(a, b);
    case Op::Negate: return -a;
    case Op::Square: return square(a);
    case Op::Power: return power(a, exponent);
    case Op::Norm: return exponent == 2 ? apply(Op::Sqrt, a) : power(a, 1 / exponent);
    default: return apply(op, a);
  }
}

}  // namespace crease
