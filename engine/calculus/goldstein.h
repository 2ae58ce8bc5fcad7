#pragma once

#include <vector>

#include "engine/basics/budget.h"
#include "engine/problem/objective.h"

namespace crease {

/// The Clarke set at one point of a piece's region, or of a kink, junction or tip between regions.
struct UnionPart {
  Vec point;
  Branches branches;
  int held = 0;  ///< How many seams pass through the point.
  std::vector<Vec> vertices;
  bool curved = false;
};

/// The convex hull of the union of the Clarke sets over a closed ball.
struct GoldsteinSet {
  std::vector<Vec> vertices;
  Vec minNorm = Vec::Zero();    ///< That of the true set, not of the polytope that traces it.
  double nearStationarity = 0;  ///< The distance from zero to the union itself, without the hull.
  Vec nearPoint = Vec::Zero();  ///< A point of the ball whose Clarke set is that near to zero.
  bool exact = true;            ///< The vertices are the true set. Otherwise their hull lies inside it.
  bool curved = false;          ///< The vertices trace an outline that may be curved, to 0.1% of its size.
  bool complete = true;         ///< False if the search was cut short.
  /// Of the union: at least one for each face that meets the ball, and many where gradients vary.
  std::vector<UnionPart> parts;
};

/// Throws DomainError if f is undefined, jumps or is not Lipschitz in the ball, and InputError for a negative `delta`.
GoldsteinSet goldsteinSet(const Objective& objective, const Vec& point, double delta, Budget& budget);

}  // namespace crease
