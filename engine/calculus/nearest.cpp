#include "engine/calculus/nearest.h"

#include <fmt/format.h>

#include "engine/basics/text.h"
#include "engine/calculus/formula_objective.h"
#include "engine/calculus/proximal.h"
#include "engine/calculus/proximal/simple_sets.h"
#include "engine/formula/graph.h"

namespace crease {

Vec nearestFeasible(const Problem& problem, const Vec& point, Budget& budget) {
  if (isFeasible(problem.constraints, point)) return point;
  if (const std::optional<Vec> found = proximal::nearestOnSimpleSet(problem, point, budget)) return *found;
  Graph graph;
  const auto zero = compile(graph, graph.constant(0), problem.dimension);
  // An answer is needed even when the caller's budget is spent, which the solver's own limit makes safe.
  Budget own;
  budget.spend(1e5);
  return proximalMap(*zero, point, 1, own, problem.constraints).points.front();
}

Site requireFeasible(const Problem& problem, const Vec& point, std::string_view what) {
  if (brokenConstraint(problem.constraints, Site::at(point)) == nullptr) return Site::at(point);
  const Constraint* broken = brokenConstraint(problem.constraints, computedSite(point));
  Budget budget;
  const Vec nearest = nearestFeasible(problem, point, budget);
  if (largest(nearest - point) <= 1e-9 * largest(point)) return computedSite(nearest);
  const auto text = [&](const Vec& at) { return pointText(coordinatesOf(at, problem.dimension), 10); };
  throw InputError(
      fmt::format("The {} {} is not feasible: it breaks the constraint {}. The nearest feasible point is {}.", what,
                  text(point), broken->text, text(nearest)));
}

}  // namespace crease
