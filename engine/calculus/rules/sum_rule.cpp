#include "engine/calculus/rules/sum_rule.h"

#include <algorithm>
#include <map>

#include "engine/calculus/formula_objective.h"
#include "engine/calculus/rules/expansion.h"
#include "engine/calculus/rules/makeup.h"
#include "engine/calculus/rules/minkowski.h"
#include "engine/convex/hull.h"
#include "engine/convex/min_norm.h"

namespace crease {
namespace {

constexpr size_t mostVerticesTried = 400;

/// The operands and their factors, if the node is a linear combination.
std::vector<std::pair<int, double>> operandsOf(const Graph& graph, const Node& node) {
  const auto number = [&](int at) { return graph[at].constant.value; };
  if (node.op == Op::Add || node.op == Op::Subtract) return {{node.a, 1}, {node.b, node.op == Op::Add ? 1 : -1}};
  if (node.op == Op::Negate) return {{node.a, -1}};
  if (node.op == Op::Multiply && graph.isConstant(node.a)) return {{node.b, number(node.a)}};
  if (node.op == Op::Multiply && graph.isConstant(node.b)) return {{node.a, number(node.b)}};
  if (node.op == Op::Divide && graph.isConstant(node.b)) return {{node.a, 1 / number(node.b)}};
  return {};
}

/// Uses of one node with one sign are gathered, since aS + bS = (a + b)S for a convex set. Those of opposite signs are
/// not: S − S is more than 0.
std::vector<SumTerm> summandsOf(const Problem& problem) {
  const Graph& graph = spellingOf(problem);
  std::map<std::pair<int, bool>, double> waiting{{{problem.whole.node, true}, 1}};
  std::vector<SumTerm> summands;
  while (!waiting.empty()) {
    const int node = waiting.rbegin()->first.first;
    const double weight = waiting.extract(std::prev(waiting.end())).mapped();
    const bool whole = node == problem.minus.node || node == problem.plus.node;
    const auto operands = operandsOf(graph, graph[node]);
    if (whole || operands.empty()) {
      summands.push_back({node, weight, {}});
      continue;
    }
    for (const auto& [operand, factor] : operands) waiting[{operand, weight * factor > 0}] += weight * factor;
  }
  std::ranges::reverse(summands);
  return summands;
}

/// The slot that each node has on the tape of `output`.
std::vector<int> slotsOf(const Graph& graph, int output) {
  std::vector<int> slots;
  int count = 0;
  for (const bool needed : graph.neededBy({output})) slots.push_back(needed ? count++ : -1);
  return slots;
}

void findSets(const Problem& problem, const Expansion& whole, const Vec& point, SumRule& rule, Budget& budget) {
  const Graph& graph = *problem.graph;
  const std::vector<int> slots = slotsOf(graph, problem.whole.node);
  std::vector<SumTerm> summands = summandsOf(problem);
  rule.isSum = summands.size() > 1;
  for (SumTerm& summand : summands) {
    if (!std::ranges::binary_search(whole.first.steps(), slots[summand.node])) {
      if (summand.weight != 0) rule.smooth += summand.weight * valuesOf(whole.first.normal(slots[summand.node]));
      continue;
    }
    if (!budget.spend(5000 + 4.0 * graph.size())) throw InputError("Too many terms have a kink at this point.");
    summand.set = compile(graph, summand.node, problem.dimension)->germAt(Site::at(point))->clarke();
    for (Vec& vertex : summand.set.vertices) vertex *= summand.weight;
    summand.set.minNorm *= summand.weight;
    if (summand.set.vertices.size() == 1) {
      rule.smooth += summand.set.minNorm;
    } else {
      rule.kinked.push_back(std::move(summand));
    }
  }
}

void compareWithClarke(const Subdifferential& clarke, SumRule& rule, Budget& budget) {
  const std::vector<Vec>& vertices = rule.sum.vertices;
  const bool traced = clarke.curved || rule.sum.curved;
  double most = 1e-11 * reachOf(vertices) + (traced ? 3e-3 * largest(Box::around(vertices).size()) : 0);
  const size_t stride = rule.sum.curved ? 1 + vertices.size() / mostVerticesTried : 1;
  for (size_t at = 0; at < vertices.size(); at += stride) {
    budget.spend(500 + 20.0 * static_cast<double>(clarke.vertices.size()));
    if (const double gap = distanceToHull(vertices[at], clarke.vertices); gap > most) {
      most = gap;
      rule.excess = vertices[at];
    }
  }
  rule.proved = rule.excess ? clarke.exact || clarke.curved : rule.sum.exact && !clarke.curved;
}

/// The dimension of the space that unit vectors span.
int rankOf(std::vector<Vec> directions) {
  directions.insert(directions.begin(), Vec::Zero());
  return static_cast<int>(affineBasis(directions, 1e-10).size());
}

ParallelTest parallelTest(const Graph& graph, const std::vector<SumTerm>& kinked) {
  const std::vector<Makeup> makeups = makeupOf(graph);
  std::vector<Vec> convex;
  std::vector<Vec> concave;
  for (int at = 0; at < std::ssize(kinked); ++at) {
    const Makeup makeup = makeups[kinked[at].node].times(kinked[at].weight);
    if (!makeup.piecewiseAffine) return {at, "is not piecewise affine"};
    if (!makeup.convexKinks && !makeup.concaveKinks) return {at, "is not spelled as convex or as concave"};
    const std::vector<Vec>& vertices = kinked[at].set.vertices;
    for (const Vec& direction : affineBasis(vertices, 1e-13 * reachOf(vertices)))
      (makeup.convexKinks ? convex : concave).push_back(direction);
  }
  ParallelTest test{.convex = rankOf(convex), .concave = rankOf(concave)};
  convex.insert(convex.end(), concave.begin(), concave.end());
  test.shared = test.convex + test.concave - rankOf(convex);
  return test;
}

}  // namespace

SumRule sumRule(const Problem& problem, const Vec& point, Budget& budget) {
  const Expansion whole(problem, point);
  SumRule rule;
  findSets(problem, whole, point, rule, budget);
  rule.parallel = parallelTest(*problem.graph, rule.kinked);
  rule.sum = whole.germ->clarke();
  // The rule is exact if at most one summand has a kink, or if all of them are regular.
  if (rule.kinked.size() < 2 || whole.first.regularity() != 0) return rule;
  std::vector<Subdifferential> sets{{{rule.smooth}, rule.smooth}};
  for (const SumTerm& summand : rule.kinked) sets.push_back(summand.set);
  const Subdifferential clarke = std::exchange(rule.sum, minkowskiSum(sets, problem.dimension, budget));
  compareWithClarke(clarke, rule, budget);
  return rule;
}

}  // namespace crease
