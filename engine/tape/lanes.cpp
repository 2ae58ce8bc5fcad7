// Builds lane programs: differentiates a tape symbolically, then gives each result a row of memory.
#include "engine/tape/lanes.h"

#include <algorithm>

#include "engine/tape/lane_code.h"
#include "engine/tape/tape.h"

namespace crease {
namespace {

constexpr int widestVector = 8;

/// The graph that symbols are written into. Numbers are made from a double alone, so it cannot be passed to them.
thread_local Graph* sheet = nullptr;

/// A "number" that records what is done to it.
struct Symbol {
  int node = -1;  ///< -1 is the zero of a derivative that is not there, which costs nothing.

  Symbol() = default;
  explicit Symbol(double value) : node(value == 0 ? -1 : sheet->constant(value)) {}

  static Symbol of(int written) {
    Symbol symbol;
    symbol.node = written;
    return symbol;
  }
  [[nodiscard]] bool absent() const { return node < 0; }
  [[nodiscard]] int written() const { return absent() ? sheet->constant(0) : node; }
};

Symbol record(Op op, Symbol a, Symbol b) { return Symbol::of(sheet->binary(op, a.written(), b.written())); }

/// Two constant factors become one where a power of two makes that exact. Derivatives are full of those.
Symbol scaled(Symbol factor, Symbol a) {
  const Node product = (*sheet)[a.node];
  const auto binary = [](int node) {
    return std::abs((*sheet)[node].constant.value) == std::ldexp(1.0, std::ilogb((*sheet)[node].constant.value));
  };
  for (const auto& [inner, rest] : {std::pair(product.a, product.b), std::pair(product.b, product.a)}) {
    if (product.op != Op::Multiply || !sheet->isConstant(inner) || (!binary(inner) && !binary(factor.node))) continue;
    return record(Op::Multiply, record(Op::Multiply, factor, Symbol::of(inner)), Symbol::of(rest));
  }
  return record(Op::Multiply, factor, a);
}

Symbol operator*(Symbol a, Symbol b) {
  if (a.absent() || b.absent()) return {};
  return sheet->isConstant(a.node)   ? scaled(a, b)
         : sheet->isConstant(b.node) ? scaled(b, a)
                                     : record(Op::Multiply, a, b);
}

Symbol operator-(Symbol a) { return Symbol(-1.0) * a; }
Symbol operator+(Symbol a, Symbol b) { return a.absent() ? b : record(Op::Add, a, b); }
Symbol operator-(Symbol a, Symbol b) { return a.absent() ? -b : record(Op::Subtract, a, b); }

Symbol operator/(Symbol a, Symbol b) { return a.absent() ? a : record(Op::Divide, a, b); }
Symbol square(Symbol a) { return record(Op::Square, a, a); }
Symbol apply(Op op, Symbol a) { return record(op, a, a); }
Symbol raise(Symbol a, Symbol b) { return record(Op::Raise, a, b); }
Symbol power(Symbol a, double exponent) { return raise(a, Symbol(exponent)); }
Symbol chain(Symbol slope, Symbol inner) { return slope * inner; }

/// In a lane program, Max picks a value and If picks a derivative, which it leaves undefined at a tie.
Dual<Symbol> choose(Op op, const Dual<Symbol>& test, const Dual<Symbol>& a, const Dual<Symbol>& b) {
  const auto pick = [&](Op kind, Symbol p, Symbol q) {
    return Symbol::of(sheet->choice(kind, test.value.written(), p.written(), q.written()));
  };
  const auto slope = [&](int i) {
    return a.slope[i].node == b.slope[i].node ? a.slope[i] : pick(Op::If, a.slope[i], b.slope[i]);
  };
  return {pick(op == Op::Abs ? op : Op::Max, a.value, b.value), {slope(0), slope(1), slope(2)}};
}

/// The new point. All of the move is found before any coordinate is written, so each may take its old one's row.
std::vector<int> descentOf(const Tape& tape, const std::vector<int>& valueAndGradient, Graph& graph) {
  std::vector<int> moves;
  for (const int slope : std::span(valueAndGradient).subspan(1))
    moves.push_back(graph.binary(Op::Multiply, graph.input(maxDimension), slope));
  for (int slot = 0; slot < tape.size(); ++slot) {
    // The logarithm alone has a slope where it has no value.
    if (tape[slot].op != Op::Log && tape[slot].op != Op::Log10) continue;
    moves[0] = graph.binary(Op::Add, moves[0], graph.binary(Op::Multiply, graph.constant(0), valueAndGradient[0]));
    break;
  }
  for (int axis = 0; axis < std::ssize(moves); ++axis)
    moves[axis] = graph.binary(Op::Subtract, graph.input(axis), moves[axis]);
  return moves;
}

/// For each node, the last that reads it. Outputs are read after all of them.
std::vector<int> lastUsesIn(const Graph& graph, const std::vector<bool>& needed, const std::vector<int>& outputs) {
  std::vector<int> lastUse(graph.size());
  for (int at = 0; at < graph.size(); ++at) {
    for (const int operand : {graph[at].a, graph[at].b, graph[at].test}) {
      if (needed[at] && operand >= 0) lastUse[operand] = at;
    }
  }
  for (const int output : outputs) lastUse[output] = graph.size();
  return lastUse;
}

/// A generous bound on each slot's rounding error in the box. Too large a bound only costs time.
std::vector<double> roundingIn(const Tape& tape, const Box& box) {
  std::vector<double> bounds(tape.size());
  std::vector<Rounded> slots;
  for (int corner = 0; corner <= 8; ++corner) {
    const Vec point = corner == 8 ? box.centre() : box.at(Vec(corner & 1, corner >> 1 & 1, corner >> 2));
    const Vec radius = 2 * Rounded::unit * box.lo.cwiseAbs().cwiseMax(box.hi.cwiseAbs());
    evaluate(tape, {Rounded(point[0], radius[0]), Rounded(point[1], radius[1]), Rounded(point[2], radius[2])}, {},
             slots);
    for (int at = 0; at < tape.size(); ++at) bounds[at] = std::fmax(bounds[at], 64 * slots[at].error);
  }
  return bounds;
}

}  // namespace

template <>
struct Constant<Symbol> {
  static Symbol from(Rounded constant) { return Symbol::of(sheet->constant(constant)); }
};

LaneProgram::LaneProgram(const Tape& tape, int gradientSize, const Box& box, bool descends)
    : blank_(maxDimension * laneCount) {
  Graph graph;
  sheet = &graph;
  std::vector<Dual<Symbol>> symbols;
  const auto input = [&](int axis) {
    const Symbol value = Symbol::of(graph.input(axis));
    return axis < gradientSize ? Dual<Symbol>::variable(value, axis) : Dual<Symbol>(value, {});
  };
  const Dual<Symbol> result = evaluate(tape, {input(0), input(1), input(2)}, {}, symbols);
  std::vector<int> outputs{result.value.written()};
  for (int axis = 0; axis < gradientSize; ++axis) outputs.push_back(result.slope[axis].written());
  sheet = nullptr;
  if (descends) outputs = descentOf(tape, outputs, graph);

  std::vector<double> margins(graph.size());
  if (gradientSize > 0) {
    const std::vector<double> rounding = roundingIn(tape, box);
    for (const Seam& seam : tape.seams()) margins[symbols[seam.function].value.node] = rounding[seam.function];
  }

  const std::vector<bool> needed = graph.neededBy(outputs);
  std::vector<int> lastUse = lastUsesIn(graph, needed, outputs);

  std::vector<Row> rows(graph.size());
  std::vector<Row> spare;
  const auto newRow = [this](int width, double fill) {
    blank_.insert(blank_.end(), width, fill);
    return Row{static_cast<int>(blank_.size()) - width, width == laneCount ? ~0U : 0U};
  };
  step_ = newRow(widestVector, 0);
  const auto inputRow = [this](int axis) { return axis < maxDimension ? Row{axis * laneCount, ~0U} : step_; };
  for (int at = 0; at < graph.size(); ++at) {
    const Node& node = graph[at];
    if (!needed[at]) continue;
    if (node.a < 0) {
      rows[at] = node.op == Op::Input ? inputRow(node.index) : newRow(widestVector, node.constant.value);
      continue;
    }
    const int test = node.test < 0 ? node.a : node.test;
    // Kernels always read a whole row for the test, whether or not they use it.
    const Row testRow = node.test < 0 ? Row{0, ~0U} : rows[test];
    for (const int operand : {node.a, node.b, test}) {
      if (graph[operand].a >= 0 && lastUse[operand] == at) {
        spare.push_back(rows[operand]);
        lastUse[operand] = -1;
      }
    }
    if (descends && lastUse[at] == graph.size()) spare.push_back(rows[node.a]);
    if (spare.empty()) spare.push_back(newRow(laneCount, 0));
    rows[at] = spare.back();
    spare.pop_back();
    steps_.push_back({node.op, rows[at], rows[node.a], rows[node.b], testRow, margins[test]});
  }
  for (const int output : outputs) outputs_.push_back(rows[output]);
  code_ = compileLanes(steps_, outputs_);
}

void LaneProgram::setStep(LaneMemory& scratch, double alpha) const {
  std::fill_n(&scratch[step_.offset], widestVector, alpha);
}

}  // namespace crease
