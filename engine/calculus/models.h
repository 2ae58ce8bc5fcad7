#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "engine/basics/budget.h"
#include "engine/calculus/models/cuts.h"
#include "engine/problem/problem.h"

// A local model f_x is a simpler function that agrees with f at the point x. Each is an expression graph of its own, so
// whatever draws or minimizes a formula serves it too. All but the linear model leave r as it is and model the loss.
namespace crease {

enum class ModelKind : std::uint8_t {
  Exact,         ///< f itself.
  Linear,        ///< f(x) + ⟨g, u − x⟩ for the lexicographic subgradient g of the whole.
  ProxGradient,  ///< The same for the loss, plus r.
  Clipped,       ///< The larger of the loss's linear model and a known lower bound, plus r.
  ProxLinear,    ///< For a loss h(c(u)) with h convex and c smooth, h(c(x) + ∇c(x)(u − x)), plus r.
  Piecewise,     ///< Griewank's: every smooth operation is linearized, and abs, max, min and norm are kept.
};

struct LocalModel {
  std::shared_ptr<const Objective> function;
  std::shared_ptr<const Graph> graph;  ///< Null only for the exact model of a function that is no formula.
  int node = -1;
  bool convex = false;      ///< Its spelling proves it.
  bool polyhedral = false;  ///< It is convex, and the largest of its pieces, which are affine.
};

/// Throws InputError, with the reason, unless the problem has a model of that kind.
void requireModel(const Problem& problem, ModelKind kind);

/// Also throws DomainError where f has no subgradient. Only the clipped model uses `optimum`.
LocalModel localModel(const Problem& problem, ModelKind kind, const Vec& point, double optimum = 0);

/// The largest of the cuts, which are given from `centre`.
LocalModel cuttingPlanes(std::span<const Cut> cuts, const Vec& centre, int dimension);

/// A part of the problem less an affine function that is given from `centre`.
LocalModel lessAffine(const Problem& problem, const Part& part, const Cut& affine, const Vec& centre);

/// X with the smooth operations of its constraints linearized, as a problem with no function: a tangent space,
/// half-spaces, or a polyhedron.
Problem linearizedSet(const Problem& problem, const Vec& point);

/// The model plus |u − centre|² / (2 lambda), to be drawn. Null if the model has no graph.
std::shared_ptr<const Objective> plusQuadratic(const LocalModel& model, const Vec& centre, double lambda);

/// Whether the rules of convex composition prove the part convex.
bool spelledConvex(const Problem& problem, const Part& part);

/// For all x and u of a box, −under |u − x|² / 2 ≤ f_x(u) − f(u) ≤ over |u − x|² / 2. Infinity means that no such
/// constant was found. `over` alone makes a one-sided model in the sense of Davis and Drusvyatskiy.
struct ErrorBound {
  double over = infinity;
  double under = infinity;
};

/// Derived from the formula, by intervals on the second derivatives of its smooth parts. That of the clipped model
/// holds where the loss is at least `optimum`.
ErrorBound errorBound(const Problem& problem, ModelKind kind, const Box& box, Budget& budget);

}  // namespace crease
