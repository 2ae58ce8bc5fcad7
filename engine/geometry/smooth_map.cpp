#include "engine/geometry/smooth_map.h"

#include <algorithm>
#include "engine/tape/bounds.h"

namespace crease {
namespace {

/// The derivative of a function of one argument, in a form that does not cancel where the function saturates.
int slopeNode(Graph& graph, int self) {
  const Node node = graph[self];
  const int a = node.a;
  const int one = graph.constant(1);
  const auto over = [&](double top, int bottom) { return graph.binary(Op::Divide, graph.constant(top), bottom); };
  const auto bell = [&](int t) {
    return product(graph, graph.unary(Op::Sigmoid, t), graph.unary(Op::Sigmoid, graph.unary(Op::Negate, t)));
  };
  switch (node.op) {
    case Op::Negate: return graph.constant(-1);
    case Op::Square: return product(graph, graph.constant(2), a);
    case Op::Sqrt: return over(0.5, self);
    case Op::Exp: return self;
    case Op::Log: return over(1, a);
    case Op::Log10: return over(std::numbers::log10e, a);
    case Op::Sin: return graph.unary(Op::Cos, a);
    case Op::Cos: return graph.unary(Op::Negate, graph.unary(Op::Sin, a));
    case Op::Tan: return graph.binary(Op::Add, one, graph.unary(Op::Square, self));
    case Op::Atan: return over(1, graph.binary(Op::Add, one, graph.unary(Op::Square, a)));
    case Op::Sinh: return graph.unary(Op::Cosh, a);
    case Op::Cosh: return graph.unary(Op::Sinh, a);
    case Op::Tanh: return product(graph, graph.constant(4), bell(product(graph, graph.constant(2), a)));
    case Op::Softplus: return graph.unary(Op::Sigmoid, a);
    default: return bell(a);
  }
}

/// The derivative of a node, from those of its operands.
int derivative(Graph& graph, int self, int da, int db) {
  if (graph.is(da, 0) && graph.is(db, 0)) return da;
  const Node node = graph[self];
  switch (node.op) {
    case Op::Add: return graph.binary(Op::Add, da, db);
    case Op::Subtract: return difference(graph, da, db);
    case Op::Multiply: return graph.binary(Op::Add, product(graph, da, node.b), product(graph, node.a, db));
    case Op::Divide: return graph.binary(Op::Divide, difference(graph, da, product(graph, self, db)), node.b);
    case Op::Raise: {
      const int lower = graph.binary(Op::Raise, node.a, graph.binary(Op::Subtract, node.b, graph.constant(1)));
      const int byBase = product(graph, product(graph, node.b, lower), da);
      return graph.binary(Op::Add, byBase, product(graph, product(graph, self, graph.unary(Op::Log, node.a)), db));
    }
    default: return product(graph, slopeNode(graph, self), da);
  }
}

template <class T>
std::vector<T> outputsOf(const Tape& tape, const std::vector<T>& slots) {
  std::vector<T> outputs;
  outputs.reserve(tape.seams().size());
  for (const Seam& seam : tape.seams()) outputs.push_back(slots[seam.function]);
  return outputs;
}

}  // namespace

int product(Graph& graph, int a, int b) {
  return graph.is(a, 0) ? a : graph.is(b, 0) ? b : graph.binary(Op::Multiply, a, b);
}

int difference(Graph& graph, int a, int b) { return a == b ? graph.constant(0) : graph.binary(Op::Subtract, a, b); }

std::vector<Partials> gradientsOf(Graph& graph, const std::vector<int>& nodes) {
  const int zero = graph.constant(0);
  const std::vector<bool> needed = graph.neededBy(nodes);
  std::vector<Partials> partials(needed.size(), {zero, zero, zero});
  for (int at = 0; at < std::ssize(needed); ++at) {
    const Node node = graph[at];
    if (node.op == Op::Input) partials[at][node.index] = graph.constant(1);
    if (!needed[at] || node.a < 0) continue;
    for (int axis = 0; axis < maxDimension; ++axis)
      partials[at][axis] = derivative(graph, at, partials[node.a][axis], partials[node.b][axis]);
  }
  std::vector<Partials> gradients(nodes.size());
  std::ranges::transform(nodes, gradients.begin(), [&](int node) { return partials[node]; });
  return gradients;
}

int withSeams(Graph& graph, int value, std::span<const int> tests) {
  for (int test : tests) {
    // A switch on a constant would be folded away.
    if (graph.isConstant(test))
      test = graph.binary(Op::Add, test, graph.binary(Op::Multiply, graph.constant(0), graph.input(0)));
    value = graph.choice(Op::If, test, value, value);
  }
  return value;
}

std::array<Rounded, maxDimension> roundedInputs(const Site& site) {
  const auto input = [&](int axis) {
    const double size = std::abs(site.point[axis]);
    return size <= site.radius[axis] ? Rounded(0, site.radius[axis] + size)
                                     : Rounded(site.point[axis], site.radius[axis]);
  };
  return {input(0), input(1), input(2)};
}

SmoothMap::SmoothMap(Graph& graph, std::span<const int> outputs)
    : tape_(graph, withSeams(graph, graph.constant(0), outputs)), branches_(outputs.size(), positiveBranch) {}

template <class T>
std::vector<T> SmoothMap::at(const std::array<T, maxDimension>& inputs) const {
  thread_local std::vector<T> slots;
  evaluate(tape_, inputs, branches_, slots);
  return outputsOf(tape_, slots);
}

std::vector<Rounded> SmoothMap::values(const Site& site) const { return at(roundedInputs(site)); }

std::vector<Jet> SmoothMap::jets(const Vec& point) const { return at(differentiable(inputsAt(point))); }

std::vector<Dual<Rounded>> SmoothMap::jets(const Site& site) const { return at(differentiable(roundedInputs(site))); }

std::vector<Dual<Interval>> SmoothMap::enclose(const Box& box) const {
  thread_local std::vector<Dual<Interval>> slots;
  boundSlots(tape_, box, branches_, slots);
  return outputsOf(tape_, slots);
}

bool SmoothMap::underflows(const Vec& point) const {
  std::vector<Rounded> slots;
  evaluate(tape_, roundedInputs(Site::at(point)), branches_, slots);
  for (int slot = 0; slot < tape_.size(); ++slot) {
    const Node& node = tape_[slot];
    if (node.a < 0 || !(std::abs(slots[slot].value) < 1e-280)) continue;
    const bool positive = node.op == Op::Exp || node.op == Op::Sigmoid || node.op == Op::Softplus;
    const bool product =
        node.op == Op::Multiply || node.op == Op::Square || node.op == Op::Power || node.op == Op::Raise;
    if (positive || (product && slots[node.a].value != 0 && slots[node.b].value != 0)) return true;
  }
  return false;
}

}  // namespace crease
