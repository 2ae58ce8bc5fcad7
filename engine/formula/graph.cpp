#include "engine/formula/graph.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <boost/container_hash/hash.hpp>

#include "engine/basics/limits.h"
#include "engine/formula/squares.h"

namespace crease {

namespace {

/// Twins share the larger of their errors, so a constant that is far from exact is no twin of one that is. Otherwise
/// each 1 + 1 − 1 in a long sum would add to the error of every later 1.
int precisionOf(const Rounded& constant) {
  return constant.error > 64 * Rounded::unit * std::abs(constant.value) ? std::ilogb(constant.error) : FP_ILOGB0;
}

/// Packed into three words, which hash sooner than seven.
std::array<std::uint64_t, 3> identityOf(const Node& node) {
  const auto word = [](int high, int low) { return std::bit_cast<std::uint64_t>(std::array{high, low}); };
  const int kind = 4 * static_cast<int>(node.op) + static_cast<int>(node.tie);
  const int detail = node.op == Op::Constant ? precisionOf(node.constant)
                     : node.op == Op::Input  ? node.index
                                             : node.test;
  return {word(node.a, node.b), word(kind, detail), std::bit_cast<std::uint64_t>(node.constant.value + 0.0)};
}

}  // namespace

int& Graph::entryFor(const Node& node) {
  const auto identity = identityOf(node);
  for (size_t at = boost::hash_value(identity);; ++at) {
    int& entry = known_[at & (known_.size() - 1)];
    // A twin comes after its operands, which spares most looks at a node that is far away in memory.
    if (entry < 0 || (entry > std::max(node.a, node.b) && identityOf(nodes_[entry]) == identity)) return entry;
  }
}

int Graph::add(const Node& node) {
  if (2 * nodes_.size() >= known_.size()) {
    known_.assign(4 * known_.size(), -1);
    for (int at = 0; at < size(); ++at) entryFor(nodes_[at]) = at;
  }
  int& entry = entryFor(node);
  if (entry >= 0) {
    double& error = nodes_[entry].constant.error;
    if (node.constant.value != 0) error = std::max(error, node.constant.error);
    return entry;
  }
  if (size() >= limits::operations) {
    throw InputError(fmt::format("The formula is past the limit of {} operations.", limits::operations));
  }
  entry = size();
  nodes_.push_back(node);
  places_.push_back(place_);
  return entry;
}

int Graph::constant(Rounded value) { return add({.constant = value.value == 0 ? Rounded() : value}); }

int Graph::input(int number) { return add({.op = Op::Input, .index = number}); }

int Graph::binary(Op op, int a, int b) {
  if (isConstant(a) && isConstant(b)) {
    // An undefined result stays an operation, so that an error can name it.
    const Rounded result = compute(op, nodes_[a].constant, nodes_[b].constant, 0);
    if (std::isfinite(result.value)) return constant(result);
  }
  if ((op == Op::Add && is(a, 0)) || (op == Op::Multiply && is(a, 1))) return b;
  if ((op == Op::Add || op == Op::Subtract) && is(b, 0)) return a;
  if ((op == Op::Multiply || op == Op::Divide) && is(b, 1)) return a;
  if (op == Op::Subtract && is(a, 0)) return unary(Op::Negate, b);
  if (op == Op::Multiply && a == b) return unary(Op::Square, a);
  for (const auto& [u, factor] : {std::pair(a, nodes_[b]), std::pair(b, nodes_[a])}) {
    // u |u|^p has a slope at zero even where |u|^p has none, so it becomes ±|u|^(p+1).
    const bool root = factor.op == Op::Sqrt || (factor.op == Op::Power && factor.constant.value > 0);
    if (op != Op::Multiply || !root || nodes_[factor.a].op != Op::Abs || nodes_[factor.a].a != u) continue;
    const int size = power(factor.a, constant(Rounded(1) + (factor.op == Op::Sqrt ? Rounded(0.5) : factor.constant)));
    return choice(Op::If, u, size, unary(Op::Negate, size));
  }
  if ((op == Op::Add || op == Op::Multiply) && a > b) std::swap(a, b);
  return add({.op = op, .a = a, .b = b});
}

int Graph::unary(Op op, int a) {
  if (op == Op::Negate && nodes_[a].op == Op::Negate) return nodes_[a].a;
  if (op == Op::Square && nodes_[a].op == Op::Norm && nodes_[a].constant.value == 2) return nodes_[a].a;
  return binary(op, a, a);
}

int Graph::choice(Op op, int test, int a, int b, Tie tie) {
  if (isConstant(test)) return nodes_[test].constant.value > 0 ? a : b;
  return a == b && op != Op::If ? a : add({.op = op, .tie = tie, .a = a, .b = b, .test = test});
}

int Graph::abs(int a) {
  const Op op = nodes_[a].op;
  return op == Op::Abs || op == Op::Norm || op == Op::Square ? a : choice(Op::Abs, a, a, unary(Op::Negate, a));
}

int Graph::norm(std::vector<int> terms) {
  std::erase_if(terms, [this](int term) { return is(term, 0); });
  if (terms.size() == 1) return abs(terms.front());
  int sum = constant(0);
  bool hasTip = !terms.empty();
  for (const int term : terms) {
    sum = binary(Op::Add, sum, unary(Op::Square, term));
    hasTip = hasTip && !isConstant(term);
  }
  return hasTip ? cone(sum, std::move(terms), Rounded(2)) : unary(Op::Sqrt, sum);
}

int Graph::cone(int sum, std::vector<int> terms, Rounded p) {
  if (terms.size() == 1) return abs(terms.front());
  const int node = add({.op = Op::Norm, .a = sum, .b = sum, .constant = p});
  coneTerms_.try_emplace(node, std::move(terms));
  return node;
}

int Graph::power(int base, int exponent) {
  if (!isConstant(exponent)) return binary(Op::Raise, base, exponent);
  Rounded order = nodes_[exponent].constant;
  const double whole = std::round(order.value);
  if ((order - Rounded(whole)).value == 0) order = Rounded(whole);
  if (isConstant(base)) return binary(Op::Raise, base, constant(order));
  // Spelled so that it stays undefined where the base is.
  if (order.value == 0) return binary(Op::Add, constant(1), binary(Op::Multiply, constant(0), base));

  // (|u|^p)^q is |u|^(pq), which may well be Lipschitz where the inner power is not.
  const Node inner = nodes_[base];
  if ((inner.op == Op::Sqrt || inner.op == Op::Power) && abs(inner.a) == inner.a) {
    return power(inner.a, constant(order * (inner.op == Op::Sqrt ? Rounded(0.5) : inner.constant)));
  }
  return order.value == whole ? wholePower(base, whole) : realPower(base, order);
}

int Graph::wholePower(int base, double exponent) {
  if (exponent < 0) return binary(Op::Divide, constant(1), wholePower(base, -exponent));
  if (exponent == 1) return base;
  const int even = unary(Op::Square, wholePower(base, std::floor(exponent / 2)));
  return std::fmod(exponent, 2) == 0 ? even : binary(Op::Multiply, even, base);
}

int Graph::realPower(int base, Rounded exponent) {
  if (const Rounded p = Rounded(1) / exponent; p.value > 1 && p.value != 2) {
    if (std::vector<int> terms = asSumOfPowers(*this, base, p); !terms.empty()) return cone(base, std::move(terms), p);
  }
  if (const std::optional<int> root = rootOfExtreme(*this, base)) return power(*root, constant(exponent * Rounded(2)));
  if (const std::vector<int> terms = asSumOfSquares(*this, base); !terms.empty()) {
    const int root = norm(terms);
    if (nodes_[root].op != Op::Sqrt) return power(root, constant(exponent * Rounded(2)));
  }
  if (const auto [size, order] = asPower(*this, base);
      size != base && (nodes_[size].op == Op::Abs || nodes_[size].op == Op::Norm))
    return power(size, constant(order * exponent));
  if (exponent.value == 0.5) return unary(Op::Sqrt, base);
  return add({.op = Op::Power, .a = base, .b = base, .constant = exponent});
}

std::vector<bool> Graph::neededBy(const std::vector<int>& outputs) const {
  std::vector<bool> needed(nodes_.size());
  for (const int output : outputs) needed[output] = true;
  for (int at = size() - 1; at >= 0; --at) {
    if (!needed[at]) continue;
    for (const int operand : {nodes_[at].a, nodes_[at].b, nodes_[at].test}) {
      if (operand >= 0) needed[operand] = true;
    }
    if (nodes_[at].op != Op::Norm) continue;
    for (const int term : termsOf(at)) needed[term] = true;
  }
  return needed;
}

}  // namespace crease
