#include "engine/tape/interval.h"

namespace crease {
namespace {

constexpr double pi = std::numbers::pi;

Interval hull(const Interval& a, const Interval& b) {
  return {std::fmin(a.lo, b.lo), std::fmax(a.hi, b.hi), a.partial || b.partial};
}

/// The library's functions are within an ulp, but not promised to be monotone.
Interval spanning(double a, double b, bool partial) {
  constexpr double slack = 8 * Rounded::unit;
  const auto [lo, hi] = std::minmax(a, b);
  return {lo * (lo > 0 ? 1 - slack : 1 + slack), hi * (hi > 0 ? 1 + slack : 1 - slack), partial};
}

/// Whether `a` holds phase + k period for some whole k.
bool reaches(const Interval& a, double phase, double period) {
  const double slack = 1e-14 * (1 + a.magnitude());
  return phase + std::ceil((a.lo - slack - phase) / period) * period <= a.hi + slack;
}

Interval wave(Op op, const Interval& a) {
  if (!(a.width() < 2 * pi)) return {-1, 1, a.partial};
  const double crest = op == Op::Sin ? pi / 2 : 0;
  const Interval ends = spanning(apply(op, a.lo), apply(op, a.hi), a.partial);
  return {reaches(a, crest + pi, 2 * pi) ? -1 : std::max(ends.lo, -1.0),
          reaches(a, crest, 2 * pi) ? 1 : std::min(ends.hi, 1.0), a.partial};
}

double least(const Interval& a) { return a.contains(0) ? 0 : std::min(std::abs(a.lo), std::abs(a.hi)); }

}  // namespace

Interval operator*(const Interval& a, const Interval& b) {
  if (a.empty() || b.empty()) return Interval::nowhere();
  const auto times = [](double p, double q) { return p == 0 || q == 0 ? 0 : p * q; };
  const auto [lo, hi] = std::minmax({times(a.lo, b.lo), times(a.lo, b.hi), times(a.hi, b.lo), times(a.hi, b.hi)});
  return {lo, hi, a.partial || b.partial};
}

Interval operator/(const Interval& a, const Interval& b) {
  if (a.empty() || b.empty() || b.magnitude() == 0) return Interval::nowhere();
  if (b.contains(0)) return a * Interval(b.lo == 0 ? 1 / b.hi : -infinity, b.hi == 0 ? 1 / b.lo : infinity, true);
  Interval result(infinity, -infinity, a.partial || b.partial);
  for (const double corner : {a.lo / b.lo, a.lo / b.hi, a.hi / b.lo, a.hi / b.hi})
    result = hull(result, Interval(corner));
  return result;
}

Interval square(const Interval& a) {
  return a.empty() ? Interval::nowhere() : Interval(square(least(a)), square(a.magnitude()), a.partial);
}

Interval apply(Op op, const Interval& a) {
  if (a.empty()) return Interval::nowhere();
  switch (op) {
    case Op::Sqrt:

      return a.hi < 0 ? Interval::nowhere()
                      : Interval(std::sqrt(std::max(a.lo, 0.0)), std::sqrt(a.hi), a.partial || a.lo < 0);
    case Op::Log:
    case Op::Log10:
      if (a.hi <= 0) return Interval::nowhere();
      return spanning(a.lo > 0 ? apply(op, a.lo) : -infinity, apply(op, a.hi), a.partial || a.lo <= 0);
    case Op::Sin:
    case Op::Cos: return wave(op, a);
    case Op::Cosh: return spanning(apply(op, least(a)), apply(op, a.magnitude()), a.partial);
    case Op::Tan:
      if (!(a.width() < pi) || reaches(a, pi / 2, pi)) return {-infinity, infinity, true};
      [[fallthrough]];
    default: return spanning(apply(op, a.lo), apply(op, a.hi), a.partial);
  }
}

Interval power(const Interval& a, double exponent) {
  if (a.empty() || a.hi < 0 || (a.hi == 0 && exponent < 0)) return Interval::nowhere();
  const bool pole = a.lo <= 0 && exponent < 0;
  return spanning(pole ? infinity : power(std::max(a.lo, 0.0), exponent), power(a.hi, exponent),
                  a.partial || a.lo < 0 || pole);
}

Interval raise(const Interval& a, const Interval& b) {
  if (a.empty() || b.empty()) return Interval::nowhere();
  if (b.magnitude() == 0) return {1, 1, a.partial || b.partial};
  // A negative base is defined at whole exponents only.
  const bool negative = a.lo < 0 && std::floor(b.hi) >= b.lo;
  if (a.hi < 0 && !negative) return Interval::nowhere();
  Interval result(infinity, -infinity, a.partial || b.partial || a.lo <= 0);
  for (const double base : {least(a), negative ? a.magnitude() : a.hi}) {
    for (const double exponent : {b.lo, b.hi}) {
      const double corner = base == 0 && exponent < 0 ? infinity : raise(base, exponent);
      result = hull(result, spanning(negative ? -corner : corner, corner, false));
    }
  }
  return result;
}

Interval chain(const Interval& slope, const Interval& inner) { return inner.magnitude() == 0 ? inner : slope * inner; }

Interval choose(Op op, const Interval& test, const Interval& a, const Interval& b) {
  if (test.empty()) return Interval::nowhere();
  Interval result = test.lo > 0 ? a : test.hi <= 0 ? b : hull(a, b);
  if (op == Op::Abs) result.lo = least(test);
  if (op == Op::Max) result.lo = std::max(a.lo, b.lo);
  if (op == Op::Min) result.hi = std::min(a.hi, b.hi);
  result.partial = result.partial || test.partial;
  return result;
}

Dual<Interval> choose(Op op, const Dual<Interval>& test, const Dual<Interval>& a, const Dual<Interval>& b) {
  Dual<Interval> result = test.value.lo > 0 ? a : b;
  result.value = choose(op, test.value, a.value, b.value);
  if (!test.value.contains(0)) return result;
  // No slope bounds a jump.
  for (int axis = 0; axis < maxDimension; ++axis) {
    result.slope[axis] = op == Op::If ? Interval(-infinity, infinity) : hull(a.slope[axis], b.slope[axis]);
  }
  return result;
}

}  // namespace crease
