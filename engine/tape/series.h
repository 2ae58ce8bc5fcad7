#pragma once

#include <vector>

#include "engine/formula/rounded.h"

namespace crease {

/// A power series in a small t > 0, known up to t^order. It tells apart what agrees to first order along a curve.
struct Series {
  static constexpr int everyOrder = 1 << 20;

  std::vector<Rounded> terms;  ///< Those that are missing, up to the order, are zero.
  int order = everyOrder;

  Series() = default;
  explicit Series(double constant) : terms{Rounded(constant)} {}
  Series(std::vector<Rounded> coefficients, int known) : terms(std::move(coefficients)), order(known) {}

  [[nodiscard]] Rounded operator[](int k) const { return k < std::ssize(terms) ? terms[k] : Rounded(); }
  /// The first power whose coefficient is not zero, or order + 1.
  [[nodiscard]] int valuation() const;
};

/// The first coefficient that is not zero: it has the sign of the series.
double lead(const Series& a);

Series operator-(const Series& a);
Series operator+(const Series& a, const Series& b);
Series operator-(const Series& a, const Series& b);
Series operator*(const Series& a, const Series& b);
Series operator/(const Series& a, const Series& b);
Series square(const Series& a);
Series apply(Op op, const Series& a);
Series power(const Series& a, double exponent);
Series raise(const Series& a, const Series& b);

}  // namespace crease
