#include "engine/geometry/factors.h"

#include <set>

#include "engine/calculus/formula_objective.h"
#include "engine/geometry/smooth_map.h"

namespace crease {
namespace {

/// Those that vary, each once and without its power.
std::vector<int> factorsOf(const Graph& graph, int product) {
  std::vector<int> factors;
  for (std::set<int> open{product}; !open.empty();) {
    const int at = open.extract(std::prev(open.end())).value();
    const Node& node = graph[at];
    if (node.op == Op::Multiply || node.op == Op::Square || node.op == Op::Negate) {
      open.insert({node.a, node.b});
    } else if (node.op != Op::Constant) {
      factors.push_back(at);
    }
  }
  return factors;
}

}  // namespace

Problem withFactorSeams(Problem problem) {
  if (problem.constraints.empty()) return problem;
  auto graph = std::make_shared<Graph>(*problem.graph);
  for (const Constraint& constraint : problem.constraints) {
    if (const std::vector<int> factors = factorsOf(*graph, constraint.function.node); factors.size() > 1)
      problem.whole.node = withSeams(*graph, problem.whole.node, factors);
  }
  problem.graph = std::move(graph);
  return problem;
}

std::vector<Constraint> sheetsOf(const Problem& problem) {
  std::vector<Constraint> sheets;
  for (const Constraint& constraint : problem.constraints) {
    for (const int factor : factorsOf(*problem.graph, constraint.function.node))
      sheets.push_back({{compile(*problem.graph, factor, problem.dimension), factor}, true});
  }
  return sheets;
}

}  // namespace crease
