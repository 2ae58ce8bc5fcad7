#include "engine/calculus/rules/makeup.h"

#include <algorithm>

#include "engine/formula/graph.h"

namespace crease {
namespace {

Makeup sumOf(const Makeup& a, const Makeup& b) {
  return {a.piecewiseAffine && b.piecewiseAffine, a.convexKinks && b.convexKinks, a.concaveKinks && b.concaveKinks};
}

Makeup makeupAt(const Graph& graph, int at, const std::vector<Makeup>& known) {
  const Node& node = graph[at];
  if (node.a < 0) return {};
  const Makeup& a = known[node.a];
  const Makeup& b = known[node.b];
  const Makeup both = sumOf(a, b);
  if (node.op == Op::Multiply && graph.isConstant(node.a)) return b.times(graph[node.a].constant.value);
  if ((node.op == Op::Multiply || node.op == Op::Divide) && graph.isConstant(node.b))
    return a.times(graph[node.b].constant.value);
  switch (node.op) {
    case Op::Add: return both;
    case Op::Subtract: return sumOf(a, b.times(-1));
    case Op::Negate: return a.times(-1);
    case Op::Abs:
    case Op::Max: return {both.piecewiseAffine, both.convexKinks, false};
    case Op::Min: return {both.piecewiseAffine, false, both.concaveKinks};
    case Op::If: return {both.piecewiseAffine && known[node.test].piecewiseAffine, false, false};
    case Op::Norm:
      return {false, std::ranges::all_of(graph.termsOf(at), [&](int term) { return known[term].smooth(); }), false};
    default: return {false, both.smooth(), both.smooth()};
  }
}

}  // namespace

std::vector<Makeup> makeupOf(const Graph& graph) {
  std::vector<Makeup> known;
  known.reserve(graph.size());
  for (int at = 0; at < graph.size(); ++at) known.push_back(makeupAt(graph, at, known));
  return known;
}

}  // namespace crease
