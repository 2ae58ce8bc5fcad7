#include "engine/calculus/chain_rule.h"

#include <algorithm>
#include <unordered_map>

#include "engine/calculus/clarke.h"
#include "engine/calculus/rules/direction_graph.h"
#include "engine/convex/min_norm.h"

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
  Supports of(int slot) {
    if (const auto known = supports_.find(slot); known != supports_.end()) return known->second;
    const int linear = graph_.linear(first_.normal(slot));
    return {linear, graph_.unary(Op::Negate, linear)};
  }

  Supports combination(int slot) {
    Supports sum{graph_.constant(0), graph_.constant(0)};
    for (const auto& [operand, weight] : first_.termsOf(slot)) {
      const Supports part = of(operand);
      sum = weight.value > 0
                ? Supports{graph_.plus(sum.up, weight, part.up), graph_.plus(sum.down, weight, part.down)}
                : Supports{graph_.plus(sum.up, -weight, part.down), graph_.plus(sum.down, -weight, part.up)};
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
    std::vector<int> reaches;
    for (const Seam& seam : first_.tape().seamsOf(slot)) {
      const Supports term = of(seam.function);
      reaches.push_back(supports_.contains(seam.function) ? graph_.max(term.up, term.down) : term.up);
    }
    const int length = graph_.length(reaches, node.constant);
    return {length, length};
  }

  const Linearization& first_;
  DirectionGraph graph_;
  std::unordered_map<int, Supports> supports_;
};

Ray plus(const Ray& sum, Rounded weight, const Ray& part) {
  return {sum[0] + chain(weight, part[0]), sum[1] + chain(weight, part[1]), sum[2] + chain(weight, part[2])};
}

Ray pullBack(const Linearization& first, double reluSlope) {
  const Tape& tape = first.tape();
  struct Pool {
    Ray gradient;
    double count = 1;  ///< How many arguments of one max or min are tied in it.
  };
  std::unordered_map<int, Pool> pools;
  const auto of = [&](int slot) { return pools.contains(slot) ? pools.at(slot) : Pool{first.normal(slot)}; };
  for (const int slot : first.steps()) {
    const Node& node = tape[slot];
    Pool own;
    for (const auto& [operand, weight] : first.termsOf(slot))
      own = {plus(own.gradient, weight, of(operand).gradient), of(operand).count};
    if (first.tied(slot) && isSwitch(node.op)) {
      const Pool a = of(node.a);
      const Pool b = of(node.b);
      const double count = a.count + b.count;
      const Rounded share = Rounded::typed(node.op == Op::If         ? 0
                                           : node.tie == Tie::Second ? reluSlope
                                                                     : a.count / count);
      own = {plus(plus({}, share, a.gradient), Rounded(1) - share, b.gradient), count};
    }
    if (node.tie != Tie::Pooled) own.count = 1;
    pools[slot] = own;
  }
  return of(tape.size() - 1).gradient;
}

}  // namespace

// A convex set is the subdifferential of its support function at the origin.
Subdifferential formalSet(const Linearization& first, int dimension) {
  const Tape support = SupportWriter(first).tape();
  std::vector<Rounded> values;
  evaluate(support, Ray(), {}, values);
  return clarkeSet(Linearization(support, values, {{Ray()}}), values, dimension);
}

Vec backpropagate(const Linearization& first, double reluSlope) { return valuesOf(pullBack(first, reluSlope)); }

bool backpropagatesSubgradient(const Linearization& first, double reluSlope, const Subdifferential& clarke) {
  // For a regular function the rules are exact.
  if (first.regularity() != 0) return true;
  const Ray gradient = pullBack(first, reluSlope);
  const Box extent = Box::around(clarke.vertices);
  double tolerance =
      1e-12 * std::max(largest(extent.lo), largest(extent.hi)) + (clarke.curved ? 1e-3 * largest(extent.size()) : 0);
  for (const Rounded& part : gradient) tolerance += 8 * part.error;
  return distanceToHull(valuesOf(gradient), clarke.vertices) <= tolerance;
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
