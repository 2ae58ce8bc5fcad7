#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/basics/budget.h"
#include "engine/problem/problem.h"

// f is ρ-weakly convex if f + ρ|x|²/2 is convex. Then each subgradient v at x gives the under-estimator
// f(x) + ⟨v, u − x⟩ − ρ|u − x|²/2. For a piecewise smooth f that is so just when the slope rises across every kink and
// no piece has a curvature below −ρ in its own region.
namespace crease {

/// Each class lies inside the next.
enum class Standing : std::uint8_t { Convex, WeaklyConvex, Regular, Lipschitz, NotLipschitz };

/// A point at which f is not Clarke regular. Along `direction` the slope falls from that of `before` to that of
/// `after`.
struct ConcaveKink {
  Vec point;
  Vec direction;
  Vec before;  ///< A limit of gradients.
  Vec after;

  [[nodiscard]] double fall() const { return (before - after).dot(direction); }
};

/// Where a function stands on a box. What rules a class out has a witness. That nothing else does is proved only if
/// there is a bound.
struct Convexity {
  Standing standing = Standing::Convex;
  bool smooth = true;  ///< No kink was found, so f is C¹.

  double rho = 0;  ///< A lower estimate: f has the curvature −rho at `rhoPoint`, along `rhoDirection`.
  Vec rhoPoint = Vec::Zero();
  Vec rhoDirection = Vec::Zero();
  std::optional<double> rhoBound;  ///< From intervals, up to rounding.
  std::optional<ConcaveKink> kink;

  double lipschitz = 0;  ///< A lower estimate: the length of a gradient at `lipschitzPoint`.
  Vec lipschitzPoint = Vec::Zero();
  std::optional<double> lipschitzBound;

  std::string fault;     ///< Why f is not Lipschitz.
  bool complete = true;  ///< False if the search was cut short.

  [[nodiscard]] bool weaklyConvex() const { return standing <= Standing::WeaklyConvex; }
};

/// "weakly convex", and the like.
std::string nameOf(Standing standing);

/// Of the problem's whole. Its formula gives bounds on curved pieces.
Convexity convexityOn(const Problem& problem, const Box& box, Budget& budget);

/// Without a formula, ρ has an upper bound only if the function is piecewise affine.
Convexity convexityOn(const Objective& objective, const Box& box, Budget& budget);

}  // namespace crease
