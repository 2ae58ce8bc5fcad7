#include "engine/calculus/proximal/growth.h"

#include "engine/calculus/tape_of.h"
#include "engine/tape/tape.h"

namespace crease::proximal {
namespace {

/// size · t^degree, for t ≥ 1 and a degree that is not negative.
struct Term {
  double size = 0;
  double degree = 0;

  Term operator-() const { return {-size, degree}; }
  Term operator*(const Term& other) const {
    return size == 0 || other.size == 0 ? Term() : Term{size * other.size, degree + other.degree};
  }
  [[nodiscard]] Term to(double exponent) const { return {std::pow(size, exponent), degree * exponent}; }
  /// A number that it never goes below.
  [[nodiscard]] double floor() const { return size >= 0 || (degree == 0 && size < 0) ? size : -infinity; }
};

/// A term that is at most the sum of two.
Term belowSum(Term a, Term b) {
  if (a.degree < b.degree) std::swap(a, b);
  if (std::isnan(a.size + b.size)) return {-infinity, 0};
  const double leading = a.size + std::min(b.size, 0.0);
  if (a.degree > b.degree && (leading > 0 || a.size < 0)) return {leading, a.degree};
  return {a.size + b.size, b.degree};
}

/// A term that is at most both.
Term belowBoth(const Term& a, const Term& b) {
  if ((a.size < 0) != (b.size < 0)) return a.size < 0 ? a : b;
  return {std::min(a.size, b.size), a.size < 0 ? std::max(a.degree, b.degree) : std::min(a.degree, b.degree)};
}

Term aboveBoth(const Term& a, const Term& b) { return -belowBoth(-a, -b); }

/// Of two lower bounds, the one that ends up higher.
Term higher(const Term& a, const Term& b) {
  const auto rank = [](const Term& term) { return std::pair(term.size > 0 ? term.degree : -term.degree, term.size); };
  return rank(a) > rank(b) ? a : b;
}

/// Bounds on a slot, wherever it is defined.
struct Growth {
  Term lo;
  Term hi;

  Growth() = default;
  Growth(Term low, Term high) : lo(low), hi(high) {}
  explicit Growth(double value) : Growth(Interval(value)) {}
  explicit Growth(const Interval& range)
      : lo{range.empty() ? -infinity : range.lo}, hi{range.empty() ? infinity : range.hi} {}

  [[nodiscard]] Interval range() const { return {lo.floor(), -(-hi).floor()}; }
};

Growth operator-(const Growth& a) { return {-a.hi, -a.lo}; }
Growth operator+(const Growth& a, const Growth& b) { return {belowSum(a.lo, b.lo), -belowSum(-a.hi, -b.hi)}; }
Growth operator-(const Growth& a, const Growth& b) { return a + -b; }

Growth operator*(const Growth& a, const Growth& b) {
  Growth product{a.lo * b.lo, a.lo * b.lo};
  for (const Term& corner : {a.lo * b.hi, a.hi * b.lo, a.hi * b.hi})
    product = {belowBoth(product.lo, corner), aboveBoth(product.hi, corner)};
  return product;
}

Growth operator/(const Growth& a, const Growth& b) { return a * Growth(Interval(1) / b.range()); }

Growth magnitude(const Growth& a) {
  return {a.lo.size > 0 ? a.lo : a.hi.size < 0 ? -a.hi : Term(), aboveBoth(-a.lo, a.hi)};
}

Growth power(const Growth& a, double exponent) {
  if (exponent < 0) return Growth(power(a.range(), exponent));
  const Growth size = magnitude(a);
  return {size.lo.to(exponent), size.hi.to(exponent)};
}

Growth square(const Growth& a) { return power(a, 2); }
Growth raise(const Growth& a, const Growth& b) { return Growth(raise(a.range(), b.range())); }

Growth apply(Op op, const Growth& a) {
  if (op == Op::Sqrt) return power(a, 0.5);
  Growth result(apply(op, a.range()));
  // These are below 1 + |a|.
  if (result.hi.size == infinity && (op == Op::Softplus || op == Op::Log || op == Op::Log10))
    result.hi = (magnitude(a) + Growth(1)).hi;
  return result;
}

Growth choose(Op op, const Growth& test, const Growth& a, const Growth& b) {
  if (op == Op::Abs) return magnitude(test);
  if (test.lo.size > 0 || test.hi.size < 0) return test.lo.size > 0 ? a : b;
  return {op == Op::Max ? higher(a.lo, b.lo) : belowBoth(a.lo, b.lo),
          op == Op::Min ? -higher(-a.hi, -b.hi) : aboveBoth(a.hi, b.hi)};
}

bool outgrowsOn(const Box& patch, Penalized& problem, const Tape& tape, double radius, double ceiling) {
  thread_local std::vector<Growth> slots;
  std::array<Growth, maxDimension> inputs;
  for (int axis = 0; axis < maxDimension; ++axis)
    inputs[axis] = Growth({radius * patch.lo[axis], 1}, {radius * patch.hi[axis], 1}) + Growth(problem.point[axis]);
  // A share of the quadratic pays for rounding.
  const Term quadratic{(1 - 1e-9) * problem.penalty(radius * nearestIn(patch, Vec::Zero()).norm()), 2};
  problem.spend(8);
  return belowSum(evaluate(tape, inputs, {}, slots).lo, quadratic).floor() > ceiling;
}

}  // namespace

bool outgrows(Penalized& problem, double radius, double ceiling) {
  const Tape* tape = tapeOf(problem.set.function());
  if (tape == nullptr || ceiling == infinity) return false;
  std::vector<Box> patches;
  for (int side = 0; side < 2 * problem.dimension; ++side) {
    Box& face = patches.emplace_back(problem.cube(Vec::Zero(), 1));
    face.lo[side / 2] = face.hi[side / 2] = side % 2 == 0 ? 1 : -1;
  }
  for (int tried = 0; !patches.empty(); ++tried) {
    const Box patch = patches.back();
    patches.pop_back();
    if (outgrowsOn(patch, problem, *tape, radius, ceiling)) continue;
    int axis = 0;
    if (patch.size().maxCoeff(&axis) < 1.0 / 128 || tried > 2000) return false;
    patches.insert(patches.end(), {patch.half(axis, false), patch.half(axis, true)});
  }
  return true;
}

}  // namespace crease::proximal
