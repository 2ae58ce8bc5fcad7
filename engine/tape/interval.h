#pragma once

#include <algorithm>

#include "engine/tape/dual.h"

namespace crease {

/// Bounds on what an expression evaluates to over a box, wherever it is defined. NaN bounds mean "nowhere".
struct Interval {
  double lo = 0;
  double hi = 0;
  bool partial = false;  ///< It may be undefined somewhere in the box.

  Interval() = default;
  explicit Interval(double value) : lo(value), hi(value) {}
  Interval(double low, double high, bool mayBeUndefined = false) : lo(low), hi(high), partial(mayBeUndefined) {}

  static Interval nowhere() { return {undefined, undefined, true}; }

  [[nodiscard]] bool empty() const { return !(lo <= hi); }
  [[nodiscard]] bool contains(double value) const { return lo <= value && value <= hi; }
  [[nodiscard]] double width() const { return hi - lo; }
  [[nodiscard]] double magnitude() const { return std::max(-lo, hi); }
};

inline Interval operator-(const Interval& a) { return {-a.hi, -a.lo, a.partial}; }

inline Interval operator+(const Interval& a, const Interval& b) {
  return {a.lo + b.lo, a.hi + b.hi, a.partial || b.partial};
}

inline Interval operator-(const Interval& a, const Interval& b) { return a + -b; }

Interval operator*(const Interval& a, const Interval& b);
Interval operator/(const Interval& a, const Interval& b);
Interval square(const Interval& a);
Interval apply(Op op, const Interval& a);
Interval power(const Interval& a, double exponent);
Interval raise(const Interval& a, const Interval& b);
Interval chain(const Interval& slope, const Interval& inner);

/// A switch whose test may take either sign.
Interval choose(Op op, const Interval& test, const Interval& a, const Interval& b);
Dual<Interval> choose(Op op, const Dual<Interval>& test, const Dual<Interval>& a, const Dual<Interval>& b);

}  // namespace crease
