#include "engine/calculus/rules/expansion.h"

namespace crease {
namespace {

std::vector<Rounded> valuesAt(const Objective& objective, const Site& site) {
  std::vector<Rounded> values;
  objective.evaluate(site, {}, values);
  return values;
}

}  // namespace

const Graph& spellingOf(const Problem& problem) {
  if (!problem.graph || problem.whole.node < 0)
    throw InputError("This depends on how f is spelled, and the function is not a formula.");
  return *problem.graph;
}

Expansion::Expansion(const Graph& graph, const Part& part, const Site& site)
    : dimension(part->dimension()),
      germ(part->germAt(site)),
      tape(graph, part.node),
      values(valuesAt(*part, site)),
      first(tape, values, {{rayOf({site.point, largest(site.radius)})}}) {}

}  // namespace crease
