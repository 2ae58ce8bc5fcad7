#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/basics/budget.h"
#include "engine/problem/problem.h"

namespace crease {

/// The Moreau envelope at a point, and the points that attain it.
struct Proximal {
  double value;                 ///< Minus infinity if unbounded.
  std::vector<Vec> points;      ///< In lexicographic order. Of a curve of minimizers, some samples.
  std::optional<Vec> gradient;  ///< Of the envelope. It has one only if there is a single proximal point.
  bool unbounded = false;
  bool certified = false;  ///< Intervals prove that no point of the whole space is better.
  std::string note;        ///< What was searched, unless certified; and the witness, if unbounded.
};

/// Minimizes f(u) + |u − point|² / (2 lambda) over every feasible u at which f is defined.
/// Throws InputError unless lambda is positive and finite, or if X is empty, and DomainError if it finds no such u.
Proximal proximalMap(const Objective& objective, const Vec& point, double lambda, Budget& budget,
                     std::span<const Constraint> constraints = {});

}  // namespace crease
