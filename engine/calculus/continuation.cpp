#include "engine/calculus/continuation.h"

#include <algorithm>

#include "engine/calculus/formula_objective.h"
#include "engine/formula/graph.h"

namespace crease {
namespace {

/// Whether a constraint is spelled u >= 0, or a >= b for u = a − b.
bool keptNonnegative(const Problem& problem, Graph& graph, int u) {
  const Node base = graph[u];
  const int negated = graph.binary(Op::Subtract, graph.constant(0), u);
  const int reversed = base.op == Op::Subtract ? graph.binary(Op::Subtract, base.b, base.a) : negated;
  return std::ranges::any_of(problem.constraints, [&](const Constraint& constraint) {
    return constraint.function.node == negated || constraint.function.node == reversed;
  });
}

}  // namespace

Problem continuedBeyondX(Problem problem) {
  if (problem.constraints.empty() || !problem.graph || problem.whole.node < 0) return problem;
  const Graph& old = *problem.graph;
  std::vector<Part*> parts{&problem.whole, &problem.loss, &problem.positive, &problem.minus, &problem.plus};
  std::erase_if(parts, [](const Part* part) { return part->node < 0; });
  std::vector<int> results(parts.size());
  std::ranges::transform(parts, results.begin(), &Part::node);
  const std::vector<bool> needed = old.neededBy(results);
  std::shared_ptr<Graph> graph;
  std::vector<int> nodes(std::ranges::max(results) + 1);
  for (int at = 0; at < std::ssize(nodes); ++at) {
    const Node& node = old[at];
    nodes[at] = at;
    if (!needed[at] || node.a < 0) continue;
    const bool lipschitzPower = node.op == Op::Power && node.constant.value > 1;
    if (lipschitzPower && !graph) graph = std::make_shared<Graph>(old);
    const int a = nodes[node.a];
    const int b = nodes[node.b];
    if (lipschitzPower && keptNonnegative(problem, *graph, node.a)) {
      nodes[at] = graph->power(graph->abs(a), graph->constant(node.constant));
    } else if (isSwitch(node.op)) {
      if (graph) nodes[at] = graph->choice(node.op, nodes[node.test], a, b, node.tie);
    } else if ((a != node.a || b != node.b) && node.op != Op::Norm && node.op != Op::Power) {
      nodes[at] = graph->binary(node.op, a, b);
    }
  }
  if (!graph) return problem;
  for (Part* part : parts) {
    if (const int node = nodes[part->node]; node != part->node)
      *part = {compile(*graph, node, problem.dimension), node};
  }
  problem.graph = std::move(graph);
  return problem;
}

}  // namespace crease
