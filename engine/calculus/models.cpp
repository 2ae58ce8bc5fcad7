#include "engine/calculus/models.h"

#include "engine/calculus/formula_objective.h"
#include "engine/calculus/models/rewriting.h"

namespace crease {
namespace {

using namespace models;

Tape tapeOf(const Problem& problem, const Part& part) {
  if (!problem.graph || part.node < 0)
    throw InputError("This model is made from a formula, and the function here is not given by one.");
  return {*problem.graph, part.node};
}

LocalModel finished(std::shared_ptr<const Graph> graph, int node, int dimension) {
  const Curvature curvature = curvatures(Tape(*graph, node), false).back();
  return {compile(*graph, node, dimension), std::move(graph), node, curvature.convex,
          curvature.convex && curvature.polyhedral};
}

bool hasIf(const Tape& tape) { return std::ranges::any_of(tape.seams(), &Seam::mayJump); }

int tangentNode(Graph& graph, const Objective& function, const Vec& point) {
  const Subgradient here = function.subgradient(point);
  return affineNode(graph, Rounded::typed(here.value), here.gradient, point);
}

int lossModel(const Problem& problem, ModelKind kind, const Vec& point, double optimum, Graph& graph) {
  if (kind == ModelKind::ProxGradient) return tangentNode(graph, *problem.loss, point);
  if (kind == ModelKind::Clipped) return graph.max(tangentNode(graph, *problem.loss, point), graph.constant(optimum));
  const Rewriting rewriting = kind == ModelKind::ProxLinear ? Rewriting::Inner : Rewriting::All;
  return rewrite(tapeOf(problem, problem.loss), rewriting, point, graph);
}

}  // namespace

void requireModel(const Problem& problem, ModelKind kind) {
  if (kind == ModelKind::Piecewise && hasIf(tapeOf(problem, problem.loss)))
    throw InputError("Piecewise linearization keeps abs, max, min and norm. It has no rule for 'if', or for u|u|^p.");
  if (kind != ModelKind::ProxLinear) return;
  if (const std::string fault = whyNotComposite(tapeOf(problem, problem.loss)); !fault.empty())
    throw InputError("Prox-linear needs a convex function of smooth ones, and f is not written as one: " + fault + ".");
}

LocalModel localModel(const Problem& problem, ModelKind kind, const Vec& point, double optimum) {
  if (kind == ModelKind::Exact) {
    if (!problem.graph || problem.whole.node < 0) return {problem.whole.objective};
    return {problem.whole.objective, problem.graph, problem.whole.node};
  }
  const auto graph = std::make_shared<Graph>();
  if (kind == ModelKind::Linear) return finished(graph, tangentNode(*graph, *problem.whole, point), problem.dimension);
  int node = lossModel(problem, kind, point, optimum, *graph);
  if (problem.plus)
    node = graph->binary(Op::Add, node, rewrite(tapeOf(problem, problem.plus), Rewriting::None, point, *graph));
  return finished(graph, node, problem.dimension);
}

LocalModel cuttingPlanes(std::span<const Cut> cuts, const Vec& centre, int dimension) {
  const auto graph = std::make_shared<Graph>();
  int node = -1;
  for (const Cut& cut : cuts) {
    const int plane = affineNode(*graph, Rounded::typed(cut.value), cut.slope, centre);
    node = node < 0 ? plane : graph->max(node, plane);
  }
  return finished(graph, node, dimension);
}

LocalModel lessAffine(const Problem& problem, const Part& part, const Cut& affine, const Vec& centre) {
  const auto graph = std::make_shared<Graph>();
  const int kept = rewrite(tapeOf(problem, part), Rewriting::None, centre, *graph);
  const int taken = affineNode(*graph, Rounded::typed(affine.value), affine.slope, centre);
  return finished(graph, graph->binary(Op::Subtract, kept, taken), problem.dimension);
}

Problem linearizedSet(const Problem& problem, const Vec& point) {
  const auto graph = std::make_shared<Graph>();
  Problem set{.dimension = problem.dimension, .graph = graph};
  for (const Constraint& constraint : problem.constraints) {
    const Tape tape = tapeOf(problem, constraint.function);
    const int node =
        hasIf(tape) ? tangentNode(*graph, *constraint.function, point) : rewrite(tape, Rewriting::All, point, *graph);
    set.constraints.push_back({{compile(*graph, node, problem.dimension), node}, constraint.equality, constraint.text});
  }
  return set;
}

std::shared_ptr<const Objective> plusQuadratic(const LocalModel& model, const Vec& centre, double lambda) {
  if (!model.graph) return nullptr;
  Graph graph = *model.graph;
  int node = model.node;
  for (int axis = 0; axis < model.function->dimension(); ++axis) {
    const int squared = graph.unary(Op::Square, affineNode(graph, Rounded(), Vec::Unit(axis), centre));
    node = graph.binary(Op::Add, node, graph.binary(Op::Divide, squared, graph.constant(2 * lambda)));
  }
  return compile(graph, node, model.function->dimension());
}

bool spelledConvex(const Problem& problem, const Part& part) {
  return problem.graph && part.node >= 0 && curvatures(tapeOf(problem, part), false).back().convex;
}

}  // namespace crease
