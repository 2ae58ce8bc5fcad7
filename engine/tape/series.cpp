#include "engine/tape/series.h"

#include <algorithm>

namespace crease {
namespace {

/// The series whose terms `term(k, terms so far)` gives. One that is known to every order is a constant.
template <class Term>
Series build(int order, const Term& term) {
  Series result({}, order);
  for (int k = 0; k <= (order >= Series::everyOrder ? 0 : order); ++k) result.terms.push_back(term(k, result));
  return result;
}

/// g(a) from g(a(0)) and g'(a), by integrating g'(a) a'. `slope` gets `a` to one order less, which ends the recursion.
template <class Slope>
Series compose(const Series& a, Rounded start, const Slope& slope) {
  if (a.order == 0 || a.order >= Series::everyOrder) return {{start}, a.order};
  const Series derivative = build(a.order - 1, [&](int k, const Series&) { return Rounded(k + 1) * a[k + 1]; });
  const Series rate = slope(build(a.order - 1, [&](int k, const Series&) { return a[k]; })) * derivative;
  return build(a.order, [&](int k, const Series&) { return k == 0 ? start : rate[k - 1] / Rounded(k); });
}

}  // namespace

int Series::valuation() const {
  const auto first = std::ranges::find_if(terms, [](Rounded term) { return term.value != 0; });
  return first == terms.end() ? order + 1 : static_cast<int>(first - terms.begin());
}

double lead(const Series& a) { return a[a.valuation()].value; }

Series operator-(const Series& a) { return Series(0.0) - a; }

Series operator+(const Series& a, const Series& b) {
  return build(std::min(a.order, b.order), [&](int k, const Series&) { return a[k] + b[k]; });
}

Series operator-(const Series& a, const Series& b) {
  return build(std::min(a.order, b.order), [&](int k, const Series&) { return a[k] - b[k]; });
}

Series operator*(const Series& a, const Series& b) {
  return build(std::min(a.order, b.order), [&](int k, const Series&) {
    Rounded sum;
    for (int i = 0; i <= k && i < std::ssize(a.terms); ++i) sum = sum + a[i] * b[k - i];
    return sum;
  });
}

Series operator/(const Series& a, const Series& b) {
  return build(std::min(a.order, b.order), [&](int k, const Series& quotient) {
    Rounded rest = a[k];
    for (int i = 0; i < k; ++i) rest = rest - quotient[i] * b[k - i];
    return rest / b[0];
  });
}

Series square(const Series& a) { return a * a; }

Series apply(Op op, const Series& a) {
  if (op == Op::Sqrt) return power(a, 0.5);
  return compose(a, apply(op, a[0]),
                 [op](const Series& shorter) { return slopeOf(op, shorter, [&] { return apply(op, shorter); }); });
}

Series power(const Series& a, double exponent) {
  if (a[0].value != 0 || a.order >= Series::everyOrder || exponent < 0) {
    return compose(a, power(a[0], exponent),
                   [exponent](const Series& shorter) { return Series(exponent) * power(shorter, exponent - 1); });
  }
  // a = t^k u, so the power is t^(kp) u^p. If kp is not whole, all that is known is that the terms below it vanish.
  const int k = a.valuation();
  const double first = std::min(k * exponent, a.order + 1.0);
  const int shift = static_cast<int>(std::ceil(first - 1e-9));
  if (k > a.order || shift > a.order || std::abs(first - shift) > 1e-9) return {{}, std::max(shift - 1, 0)};
  const Series unit = power(build(a.order - k, [&](int i, const Series&) { return a[i + k]; }), exponent);
  return build(std::min(a.order, unit.order + shift),
               [&](int i, const Series&) { return i < shift ? Rounded() : unit[i - shift]; });
}

Series raise(const Series& a, const Series& b) {
  return b.order >= Series::everyOrder ? power(a, b[0].value) : apply(Op::Exp, b * apply(Op::Log, a));
}

}  // namespace crease
