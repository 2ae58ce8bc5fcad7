#include "engine/calculus/folding.h"

#include <algorithm>

#include "engine/calculus/formula_objective.h"
#include "engine/calculus/models/rewriting.h"
#include "engine/tape/bounds.h"

namespace crease {
namespace {

/// Which slots are one polynomial of degree at most two within those bounds.
std::vector<bool> plainSlots(const Tape& tape, const std::vector<Dual<Interval>>& bounds) {
  std::vector<bool> plain(tape.size(), true);
  for (int slot = 0; slot < tape.size(); ++slot) {
    const Node& node = tape[slot];
    if (node.a < 0) continue;
    const bool decided =
        !isSwitch(node.op) || !(bounds[node.test].value.contains(0) || bounds[node.test].value.partial);
    plain[slot] = decided && node.op != Op::Norm && tape.degreeOf(slot) <= 2 && !bounds[slot].value.partial &&
                  plain[node.a] && plain[node.b];
  }
  return plain;
}

/// The sum of plain terms, as its Taylor polynomial. Its coefficients keep their rounding, so that slopes still cancel.
int quadraticOf(const Tape& tape, const std::vector<Summand>& terms, const Vec& centre,
                std::vector<Dual<Rounded>>& first, Graph& graph) {
  thread_local std::vector<Dual<Jet>> second;
  const bool bends = std::ranges::any_of(terms, [&](const Summand& term) { return tape.degreeOf(term.node) == 2; });
  evaluate(tape, differentiable<Rounded>({Rounded(centre[0]), Rounded(centre[1]), Rounded(centre[2])}), {}, first);
  if (bends) evaluate(tape, differentiable(differentiable(inputsAt(centre))), {}, second);
  const auto total = [&](const auto& part) {
    Rounded sum;
    for (const Summand& term : terms) sum = sum + term.weight * part(term.node);
    return graph.constant(sum);
  };
  const auto plus = [&](int sum, int factor, int axis) {
    if (graph.is(factor, 0)) return sum;
    const int offset = graph.binary(Op::Subtract, graph.input(axis), graph.constant(Rounded(centre[axis])));
    return graph.binary(Op::Add, sum, graph.binary(Op::Multiply, factor, offset));
  };
  int value = total([&](int slot) { return first[slot].value; });
  for (int i = 0; i < maxDimension; ++i) {
    int slope = total([&](int slot) { return first[slot].slope[i]; });
    for (int j = 0; j < maxDimension && bends; ++j)
      slope = plus(slope, total([&](int slot) { return Rounded::typed(second[slot].slope[i].slope[j] / 2); }), j);
    value = plus(value, slope, i);
  }
  return value;
}

}  // namespace

std::vector<int> Folding::write(const Box& box, const std::vector<Dual<Interval>>& bounds, std::vector<int> others,
                                Graph& graph) {
  const std::vector<bool> plain = plainSlots(*tape_, bounds);
  std::vector<Summand> folded;
  std::vector<Summand> kept;
  for (const Summand& term : terms_) (plain[term.node] ? folded : kept).push_back(term);
  if (folded.size() < std::max(kept.size(), fewestSeams / 2)) return {};

  const size_t count = others.size();
  for (const Summand& term : kept) others.push_back(term.node);
  std::vector<int> nodes = models::copied(*tape_, others, graph);
  std::vector<int> parts{quadraticOf(*tape_, folded, box.centre(), jets_, graph)};
  for (size_t at = 0; at < kept.size(); ++at)
    parts.push_back(graph.binary(Op::Multiply, graph.constant(kept[at].weight), nodes[count + at]));
  nodes.resize(count);
  nodes.push_back(sumInPairs(parts, [&](int a, int b) { return graph.binary(Op::Add, a, b); }));
  return nodes;
}

std::shared_ptr<const Objective> Folding::within(const Box& box, int dimension) {
  boundSlots(*tape_, box, {}, bounds_);
  Graph graph;
  const std::vector<int> nodes = write(box, bounds_, {}, graph);
  return nodes.empty() ? nullptr : compile(graph, nodes.back(), dimension);
}

}  // namespace crease
