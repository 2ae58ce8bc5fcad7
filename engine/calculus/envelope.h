#pragma once

#include <cstdint>

#include "engine/basics/budget.h"
#include "engine/calculus/proximal.h"
#include "engine/problem/problem.h"

// The Moreau envelope f_λ(x) is the least value of f(u) + |u − x|² / 2λ over the feasible u. As a minimum of
// paraboloids it has no convex kink. It is C¹, with the gradient (x − prox) / λ, wherever the proximal point is single,
// and for a ρ-weakly convex f with λρ < 1 that is everywhere.
namespace crease {

/// The proximal map of a problem's whole, over its feasible set.
Proximal proximalOf(const Problem& problem, const Vec& point, double lambda, Budget& budget);

/// The envelope as a problem of its own, with no seams and no constraints. Where there are several proximal points its
/// germ is a concave kink. Where it is −∞ its value is NaN and its germ throws DomainError. Intervals know nothing of
/// it.
Problem envelopeProblem(const Problem& problem, double lambda);

enum class Rigour : std::uint8_t {
  Sketch,   ///< For a slider that is being dragged.
  Picture,  ///< Also looks for distant proximal points, and compares the basins on both sides of a ridge.
  Numbers,  ///< Also shows, as far as it can, that each minimum is global.
};

struct EnvelopeReport {
  int unbounded = 0;     ///< The grid points at which the envelope is −∞. They are holes of the field.
  bool ridged = false;   ///< The proximal point was seen to jump, so the envelope has a kink.
  bool polished = true;  ///< Every value is that of a local minimizer, not only the least on a grid.
  bool global = false;   ///< Convexity or a global search stands behind every value.
};

/// Fills a field with the envelope and its gradient, using every core. On a kink the gradient is the lexicographic
/// subgradient.
EnvelopeReport sampleEnvelope(const Problem& problem, double lambda, Field& field, Rigour rigour, Budget& budget);

}  // namespace crease
