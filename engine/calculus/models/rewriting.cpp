#include "engine/calculus/models/rewriting.h"

#include "engine/formula/functions.h"

namespace crease::models {
namespace {

class Rewriter {
 public:
  Rewriter(const Tape& tape, Rewriting rewriting, const Vec& point, Graph& graph)
      : tape_(tape), rewriting_(rewriting), point_(point), graph_(graph), images_(tape.size(), -1) {
    if (rewriting == Rewriting::None) return;
    evaluate(tape, differentiable(inputsAt(point)), {}, jets_);
    // Values keep their rounding, so that a kink through the point passes through it in the model too.
    evaluate(tape, {Rounded::typed(point[0]), Rounded::typed(point[1]), Rounded::typed(point[2])}, {}, values_);
  }

  std::vector<int> run(std::vector<int> slots) {
    // A plain copy needs no curvatures.
    const std::vector<Curvature> curvature =
        rewriting_ == Rewriting::None ? std::vector<Curvature>(tape_.size()) : curvatures(tape_, true);
    const std::vector<bool> outer = outerSlots(tape_, slots, curvature, rewriting_);
    for (int slot = 0; slot < tape_.size(); ++slot) {
      if (outer[slot]) images_[slot] = imageOf(slot, curvature[slot].smooth);
    }
    for (int& slot : slots) slot = images_[slot];
    return slots;
  }

 private:
  int imageOf(int slot, bool smooth) {
    const Node& node = tape_[slot];
    if (node.op == Op::Constant) return graph_.constant(node.constant);
    if (node.op == Op::Input) return graph_.input(node.index);
    if (smooth && rewriting_ != Rewriting::None) {
      requireFinite(jets_[slot]);
      return affineNode(graph_, values_[slot], gradientOf(jets_[slot]), point_);
    }
    return rewriting_ == Rewriting::All && node.op < Op::Norm ? linearized(slot) : kept(slot);
  }

  int kept(int slot) {
    const Node& node = tape_[slot];
    std::vector<int> parts = argumentsOf(tape_, slot, rewriting_);
    for (int& part : parts) part = images_[part];
    if (asHuber(tape_, slot)) return findFunction("huber")->build(graph_, parts);
    switch (node.op) {
      case Op::Abs: return graph_.abs(parts[0]);
      case Op::Max: return graph_.max(parts[0], parts[1]);
      case Op::Min: return graph_.min(parts[0], parts[1]);
      case Op::If: return graph_.choice(Op::If, parts[2], parts[0], parts[1]);
      case Op::Norm: return cone(parts, node.constant);
      case Op::Power: return graph_.power(parts[0], graph_.constant(node.constant));
      default: return parts.size() == 1 ? graph_.unary(node.op, parts[0]) : graph_.binary(node.op, parts[0], parts[1]);
    }
  }

  int cone(const std::vector<int>& terms, Rounded p) {
    if (p.value == 2) return graph_.norm(terms);
    int sum = graph_.constant(0);
    for (const int term : terms) sum = graph_.binary(Op::Add, sum, graph_.power(graph_.abs(term), graph_.constant(p)));
    return graph_.power(sum, graph_.constant(Rounded(1) / p));
  }

  /// A smooth operation on nonsmooth operands, to first order in their changes.
  int linearized(int slot) {
    const Node& node = tape_[slot];
    if (node.op == Op::Add || node.op == Op::Subtract || node.op == Op::Negate) return kept(slot);
    const auto operand = [&](int at, int axis) {
      return tape_[at].op == Op::Constant ? Jet(values_[at].value) : Jet::variable(values_[at].value, axis);
    };
    const Jet local = compute(node.op, operand(node.a, 0), operand(node.b, 1), node.constant.value);
    requireFinite(local);
    int result = graph_.constant(values_[slot]);
    for (const auto& [at, slope] : {std::pair(node.a, local.slope[0]), std::pair(node.b, local.slope[1])}) {
      if (slope == 0) continue;
      const int change = graph_.binary(Op::Subtract, images_[at], graph_.constant(values_[at]));
      result = graph_.binary(Op::Add, result, graph_.binary(Op::Multiply, graph_.constant(slope), change));
    }
    return result;
  }

  static void requireFinite(const Jet& jet) {
    if (!std::isfinite(jet.value) || !gradientOf(jet).allFinite())
      throw DomainError("A part of the formula has no derivative at this point, so it cannot be linearized.");
  }

  const Tape& tape_;
  Rewriting rewriting_;
  const Vec& point_;
  Graph& graph_;
  std::vector<int> images_;
  std::vector<Jet> jets_;
  std::vector<Rounded> values_;
};

}  // namespace

int affineNode(Graph& graph, Rounded value, const Vec& slope, const Vec& centre) {
  int result = graph.constant(value);
  for (int axis = 0; axis < maxDimension; ++axis) {
    if (slope[axis] == 0) continue;
    const int offset = graph.binary(Op::Subtract, graph.input(axis), graph.constant(centre[axis]));
    result = graph.binary(Op::Add, result, graph.binary(Op::Multiply, graph.constant(slope[axis]), offset));
  }
  return result;
}

int rewrite(const Tape& tape, Rewriting rewriting, const Vec& point, Graph& graph) {
  return Rewriter(tape, rewriting, point, graph).run({tape.size() - 1}).front();
}

std::vector<int> copied(const Tape& tape, const std::vector<int>& slots, Graph& graph) {
  return Rewriter(tape, Rewriting::None, Vec::Zero(), graph).run(slots);
}

}  // namespace crease::models
