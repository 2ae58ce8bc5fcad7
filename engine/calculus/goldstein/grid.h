#pragma once

#include <vector>

#include "engine/basics/budget.h"
#include "engine/problem/objective.h"

namespace crease::goldstein {

/// Subgradients all over a box and δ beyond it, from which the union ∂f(x + δB) can be read at many points x.
///
/// Each cell of a grid has a gradient. A cell that kinks cross has those of every piece in it and the Clarke sets of
/// the kinks, so that a thin piece or a sharp minimum is not missed. Places are true to about a cell. Where f is
/// undefined or not Lipschitz the subgradient is NaN.
class SubgradientGrid {
 public:
  /// `region` may be flat along an axis. There are about `cells` cells in all.
  SubgradientGrid(const Objective& objective, const Box& region, double delta, int cells, Budget& budget);

  /// The subgradients within δ of a point, where δ counts as at least a cell.
  [[nodiscard]] std::vector<Vec> around(const Vec& point) const { return within(point, 1); }
  /// Some that are within δ of every point of a box, and all that are within δ of any.
  [[nodiscard]] std::vector<Vec> aroundAll(const Box& box) const { return within(box.centre(), 1 - radiusOf(box)); }
  [[nodiscard]] std::vector<Vec> aroundAny(const Box& box) const { return within(box.centre(), 1 + radiusOf(box)); }

  /// False if the budget ended before every kink was visited.
  [[nodiscard]] bool complete() const { return complete_; }

 private:
  struct Sample {
    Vec point;
    Vec gradient;
  };
  friend class GridBuilder;

  [[nodiscard]] double radiusOf(const Box& box) const { return box.size().cwiseQuotient(reach_).norm() / 2; }
  [[nodiscard]] std::vector<Vec> within(const Vec& point, double radius) const;

  Vec origin_;
  Vec cell_;
  Vec reach_;  ///< The radii of a ball, along each axis.
  Eigen::Array3i counts_;
  std::vector<Sample> samples_;  ///< Cell by cell, with x varying fastest.
  std::vector<size_t> starts_;
  bool complete_ = true;
};

}  // namespace crease::goldstein
