#include "engine/calculus/rules/lexicographic.h"

#include <unordered_map>

#include "engine/calculus/formula_objective.h"
#include "engine/calculus/rules/direction_graph.h"
#include "engine/calculus/rules/expansion.h"
#include "engine/convex/hull.h"

namespace crease {
namespace {

constexpr double directionSlack = 1e-11;

/// Writes a directional derivative as a formula: only the switches and cones that are tied remain in it.
class DerivativeWriter {
 public:
  DerivativeWriter(Linearization& first, DirectionGraph& graph) : first_(first), graph_(graph) {}

  int write() {
    for (const int slot : first_.steps()) nodes_[slot] = first_.tied(slot) ? atTie(slot) : combination(slot);
    return of(first_.tape().size() - 1);
  }

 private:
  int of(int slot) { return nodes_.contains(slot) ? nodes_.at(slot) : graph_.linear(first_.normal(slot)); }

  int combination(int slot) {
    int sum = graph_.constant(0);
    for (const auto& [operand, weight] : first_.termsOf(slot)) sum = graph_.plus(sum, weight, of(operand));
    return sum;
  }

  int atTie(int slot) {
    const Node& node = first_.tape()[slot];
    if (node.op == Op::Abs) return graph_.abs(of(node.a));
    if (node.op == Op::Max) return graph_.max(of(node.a), of(node.b));
    if (node.op == Op::Min) return graph_.min(of(node.a), of(node.b));
    if (node.op == Op::If)
      return graph_.isConstant(of(node.test)) ? atFlatTest(node)
                                              : graph_.choice(Op::If, of(node.test), of(node.a), of(node.b));
    std::vector<int> terms;
    for (const Seam& seam : first_.tape().seamsOf(slot)) terms.push_back(of(seam.function));
    return graph_.length(terms, node.constant);
  }

  /// An `if` whose test has no slope. Since f does not jump, it changes sides only where its two sides agree.
  int atFlatTest(const Node& node) {
    first_.follow({});
    const Vec across = valuesOf(first_.normal(node.a)) - valuesOf(first_.normal(node.b));
    const auto side = [&](const Vec& direction) {
      return of(first_.toward(std::array<Ray, 1>{rayOf({direction})}).branches[node.index] == positiveBranch ? node.a
                                                                                                             : node.b);
    };
    return graph_.choice(Op::If, graph_.binary(Op::Subtract, of(node.a), of(node.b)), side(across), side(-across));
  }

  Linearization& first_;
  DirectionGraph& graph_;
  std::unordered_map<int, int> nodes_;
};

std::vector<Vec> basisFrom(std::vector<Vec> directions, int dimension) {
  directions.resize(dimension, Vec::Zero());
  std::vector<Vec> spanned{Vec::Zero()};
  for (Vec& direction : directions) {
    spanned.push_back(direction.stableNormalized());
    for (int axis = 0; affineBasis(spanned, 100 * directionSlack).size() + 1 < spanned.size(); ++axis)
      spanned.back() = direction = Vec::Unit(axis);
  }
  return directions;
}

}  // namespace

Lexicographic lexicographic(const Problem& problem, const Vec& point, std::vector<Vec> directions, Budget& budget) {
  const int dimension = problem.dimension;
  Lexicographic result{basisFrom(std::move(directions), dimension), {}, Vec::Zero()};
  auto local = std::make_unique<Expansion>(problem, point);
  const double level = local->germ->value();
  for (int stage = 0; stage <= dimension; ++stage) {
    DirectionGraph placed(point);
    const int model = placed.binary(Op::Add, DerivativeWriter(local->first, placed).write(), placed.constant(level));
    DirectionGraph graph;
    const int node = DerivativeWriter(local->first, graph).write();
    const Part function{compile(graph, node, dimension), node};
    budget.spend(500.0 * local->tape.size());
    result.stages.push_back(
        {function.objective, compile(placed, model, dimension), function->germAt(Site::at(Vec::Zero()))->clarke()});
    if (stage == dimension) break;
    const Vec along = result.directions[stage] / largest(result.directions[stage]);
    local = std::make_unique<Expansion>(graph, function, Site{along, directionSlack * along.cwiseAbs()});
  }
  result.subgradient = result.stages.back().set.vertices.front();
  return result;
}

}  // namespace crease
