#pragma once

#include <initializer_list>
#include <vector>

#include "engine/basics/geometry.h"
#include "engine/tape/seams.h"

namespace crease {

struct Direction {
  Vec vector;
  double slack = 0;  ///< How far each coordinate may be off. Within that, the direction runs along a kink.
};

/// The smooth piece that lies next to a point in some direction.
struct Piece {
  Vec gradient;
  double error = 0;  ///< A bound on the gradient's rounding.
  Branches branches;
  std::vector<int> along;  ///< The seams through the point that the direction runs along, most important first.
};

/// An open convex cone of directions on which the directional derivative is linear or, at a cone's tip, curved.
struct Cell {
  std::vector<Vec> rays;  ///< Of unit length, in order around it.
  Vec gradient;           ///< For a curved cell, that of its middle.
  bool curved = false;
};

struct Subdifferential {
  std::vector<Vec> vertices;
  Vec minNorm;
  /// Every vertex is a limit of gradients. Unless this is set, the true set may hold more than their hull.
  bool exact = true;
  bool curved = false;  ///< The set has a curved boundary, which the vertices trace to 0.1% of its size.
};

/// What calculus rules give for the formula as it is spelled.
struct ChainRule {
  Subdifferential formal;
  Vec backpropagation;
  bool inClarke = true;  ///< Backpropagation gives a subgradient.
};

/// A function in an arbitrarily small neighbourhood of one point.
class Germ {
 public:
  virtual ~Germ() = default;

  [[nodiscard]] virtual double value() const = 0;
  /// Follows the first direction, and breaks ties by the next ones and then by the axes. The gradient is Nesterov's
  /// lexicographic subgradient, and its product with the first direction is the directional derivative.
  [[nodiscard]] virtual Piece toward(std::initializer_list<Direction> directions) = 0;
  /// Cells whose closures cover all directions.
  [[nodiscard]] virtual std::vector<Cell> cells() = 0;
  /// True only if f is Clarke regular here. Then the directional derivative is the set's support function.
  [[nodiscard]] virtual bool regular() const = 0;
  [[nodiscard]] virtual Subdifferential clarke() = 0;
  /// `clarke` is this germ's own set.
  [[nodiscard]] virtual ChainRule chainRule(const Subdifferential& clarke) const = 0;
};

}  // namespace crease
