#pragma once

#include <optional>
#include <span>

#include "engine/landscape/frame.h"

namespace crease {

/// Finds points on the seams of a function of three variables, and measures whether f has a kink there.
class SeamGauge {
 public:
  /// `cell` is the length along each axis that counts as near.
  SeamGauge(const Objective& objective, const Frame& frame, Vec cell);

  /// A point within half a cell at which the functions vanish and f has the level, if one is given. Only the axes in
  /// `movable` change.
  std::optional<Vec> settle(const Vec& start, std::span<const int> functions, std::optional<double> level = {},
                            const Vec& movable = Vec::Ones());

  /// The codimension of the kink on which the functions vanish near the point: 1 on a surface, 2 on a curve and 3 at
  /// a junction. It is 0 unless the gradients around that set spread out in as many dimensions, as they do not where
  /// switches cancel or only the curvature jumps.
  int codimension(const Vec& near, std::span<const int> functions);

  [[nodiscard]] double work() const { return work_; }

 private:
  void evaluate(const Vec& point);

  const Objective& objective_;
  Vec cell_;
  Vec hair_;     ///< Far smaller than a cell, and far larger than rounding.
  double rise_;  ///< A typical change of f over a cell.
  std::vector<Jet> jets_;
  double work_ = 0;
};

}  // namespace crease
