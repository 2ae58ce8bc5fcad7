#include "engine/calculus/chain_rule.h"

#include <algorithm>
#include <unordered_map>

#include "engine/calculus/clarke.h"

namespace crease {
namespace {

/// The support function of a slot's set, at a direction and at its opposite, as nodes of a graph in that direction.
struct Supports {
  int up;
  int down;
};

/// The rules for sets are rules for their support functions, which are convex formulas of the direction.
class SupportWriter {
 public:
  explicit SupportWriter(const Linearization& first) : first_(first) {
    for (const int slot : first.steps()) supports_[slot] = first.tied(slot) ? atTie(slot) : combination(slot);
  }

  [[nodiscard]] Tape tape() {
    const int output = of(first_.tape().size() - 1).up;
    return {graph_, output};
  }

 private:
  int plus(int sum, Rounded weight, int node) {
    return weight.value == 0 ? sum
                             : graph_.binary(Op::Add, sum, graph_.binary(Op::Multiply, graph_.constant(weight), node));
  }

  Supports of(int slot) {
    if (const auto known = supports_.find(slot); known != supports_.end()) return known->second;
    int linear = graph_.constant(0);
    for (int axis = 0; axis < maxDimension; ++axis)
      linear = plus(linear, first_.normal(slot)[axis], graph_.input(axis));
    return {linear, graph_.unary(Op::Negate, linear)};
  }

  Supports combination(int slot) {
    Supports sum{graph_.constant(0), graph_.constant(0)};
    for (const auto& [operand, weight] : first_.termsOf(slot)) {
      const Supports part = of(operand);
      sum = weight.value > 0 ? Supports{plus(sum.up, weight, part.up), plus(sum.down, weight, part.down)}
                             : Supports{plus(sum.up, -weight, part.down), plus(sum.down, -weight, part.up)};
    }
    return sum;
  }

  Supports atTie(int slot) {
    const Node& node = first_.tape()[slot];
    if (isSwitch(node.op)) {
      const Supports a = of(node.a);
      const Supports b = of(node.b);
      return {graph_.max(a.up, b.up), graph_.max(a.down, b.down)};
    }
    int sum = graph_.constant(0);
    for (const Seam& seam : first_.tape().seamsOf(slot)) {
      const Supports term = of(seam.function);
      const int reach = graph_.abs(supports_.contains(seam.function) ? graph_.max(term.up, term.down) : term.up);
      sum = graph_.binary(Op::Add, sum, graph_.power(reach, graph_.constant(node.constant)));
    }
    const int length = graph_.power(sum, graph_.constant(1 / node.constant.value));
    return {length, length};
  }

  const Linearization& first_;
  Graph graph_;
  std::unordered_map<int, Supports> supports_;
};

}  // namespace

// A convex set is the subdifferential of its support function at the origin.
Subdifferential formalSet(const Linearization& first, int dimension) {
  const Tape support = SupportWriter(first).tape();
  std::vector<Rounded> values;
  evaluate(support, Ray(), {}, values);
  return clarkeSet(Linearization(support, values, {{Ray()}}), values, dimension);
}

Vec backpropagate(const Linearization& first, double reluSlope) {
  const Tape& tape = first.tape();
  struct Pool {
    Vec gradient = Vec::Zero();
    double count = 1;  ///< How many arguments of one max or min are tied in it.
  };
  std::unordered_map<int, Pool> pools;
  const auto of = [&](int slot) { return pools.contains(slot) ? pools.at(slot) : Pool{valuesOf(first.normal(slot))}; };
  for (const int slot : first.steps()) {
    const Node& node = tape[slot];
    Pool own;
    for (const auto& [operand, weight] : first.termsOf(slot)) {
      own.gradient += weight.value * of(operand).gradient;
      own.count = of(operand).count;
    }
    if (first.tied(slot) && isSwitch(node.op)) {
      const Pool a = of(node.a);
      const Pool b = of(node.b);
      const double count = a.count + b.count;
      own = node.op == Op::If         ? b
            : node.tie == Tie::Second ? Pool{reluSlope * a.gradient + (1 - reluSlope) * b.gradient}
                                      : Pool{(a.count * a.gradient + b.count * b.gradient) / count, count};
    }
    if (node.tie != Tie::Pooled) own.count = 1;
    pools[slot] = own;
  }
  return of(tape.size() - 1).gradient;
}

Vec backpropagation(const Tape& tape, const Vec& point, double reluSlope) {
  thread_local std::vector<Rounded> values;
  thread_local std::vector<Jet> jets;
  const auto input = [&](int axis) { return Rounded(point[axis], Rounded::unit * std::abs(point[axis])); };
  const Ray inputs{input(0), input(1), input(2)};
  if (std::isnan(evaluate(tape, inputs, {}, values).value)) return Vec::Constant(undefined);
  const auto passes = [](const Seam& seam) { return values[seam.cone < 0 ? seam.function : seam.cone].value == 0; };
  if (std::ranges::any_of(tape.seams(), passes))
    return backpropagate(Linearization(tape, values, {{inputs}}), reluSlope);
  return gradientOf(evaluate(tape, differentiable(inputsAt(point)), {}, jets));
}

}  // namespace crease
