#pragma once

#include <optional>

#include "engine/basics/budget.h"
#include "engine/convex/min_norm.h"
#include "engine/problem/problem.h"

// Tests of stationarity that look at one point. Each answer comes with what proves it.
namespace crease {

struct Verdict {
  bool holds = false;
  bool proved = true;  ///< False if the answer rests on a search that may have missed something.
};

/// A unit direction, and the slope of f along it or a bound on that slope.
struct Slope {
  Vec direction;
  double rate = 0;
};

/// Whether a convex set of gradients, plus a normal cone, comes within some distance of zero.
struct HullVerdict : Verdict {
  Vec shortest = Vec::Zero();    ///< `combination.point` + `normal`
  MinNorm combination;           ///< A point of the set, with its convex weights.
  Vec normal = Vec::Zero();      ///< A vector of the cone.
  std::optional<Slope> descent;  ///< If it fails: no gradient of the set has a greater slope in this direction.
};

/// The verdict for a set whose shortest vector is known, with no cone.
HullVerdict judgeHull(const Subdifferential& set, double epsilon);

/// Fréchet stationary: f'(x; d) ≥ 0 in every direction that the normals of X allow. Where f is regular, or without
/// constraints, that is 0 ∈ ∂_F f + N_X.
struct FrechetVerdict : Verdict {
  std::optional<Slope> steepest;  ///< The least slope of all. Nothing if X allows no direction.
};

/// DC-critical: ∂h and ∂g meet.
struct DcVerdict : Verdict {
  Subdifferential h;
  Subdifferential g;
  Vec inH;  ///< The nearest points of the two sets, which are one point if it holds.
  Vec inG;
};

struct Stationarity {
  bool feasible = true;  ///< If not, the point is neither Clarke nor Fréchet stationary, and those have no witness.
  HullVerdict clarke;    ///< 0 ∈ ∂f + N_X
  FrechetVerdict frechet;
  HullVerdict approximate;      ///< dist(0, ∂f) ≤ ε. This one and the next ignore X.
  std::optional<DcVerdict> dc;  ///< If the problem subtracts a g.
};

/// Throws DomainError where f is undefined, jumps or is not Lipschitz, and InputError for a negative `epsilon`.
Stationarity stationarity(const Problem& problem, const Vec& point, double epsilon, Budget& budget);

}  // namespace crease
