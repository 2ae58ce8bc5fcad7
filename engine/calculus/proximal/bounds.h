#pragma once

#include <optional>
#include <vector>

#include "engine/calculus/proximal/penalized.h"

namespace crease::proximal {

/// What is known about φ on a box.
struct Bound {
  Box box;
  double lower = -infinity;
  /// Where the minorants are least. If `lower` is nearly attained, it is next to one of these. Empty if unknown.
  std::vector<Vec> lows;
  Vec loss = Vec::Zero();  ///< How much the bound may gain from narrowing each axis.
};

/// Lower bounds on φ from intervals.
class Bounds {
 public:
  explicit Bounds(Penalized& problem) : problem_(problem) {}

  /// Bounds the part of `box` that may hold a minimizer of φ over `region` with a value up to `ceiling`, if any may.
  std::optional<Bound> inside(const Box& box, const Box& region, double ceiling);
  /// Whether φ is above `ceiling` everywhere outside the cube, out to infinity.
  bool excludesOutside(const Box& cube, double ceiling);

 private:
  using Slopes = std::array<Interval, maxDimension>;

  [[nodiscard]] double leastChange(const Box& box, const Vec& centre, const Slopes& slopes) const;
  [[nodiscard]] bool contract(Box& box, const Box& region, const Vec& steady) const;
  void boundBySlopes(Bound& bound, const Vec& centre, const Vec& steady);
  [[nodiscard]] bool fewPieces() const;
  void boundByPieces(Bound& bound, double ceiling);
  Bound boundPiece(const Box& box);

  Penalized& problem_;
  Enclosure whole_;
  Enclosure piece_;
  Branches branches_;
  std::vector<double> values_;
};

}  // namespace crease::proximal
