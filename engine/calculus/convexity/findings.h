#pragma once

#include "engine/calculus/convexity.h"
#include "engine/calculus/goldstein/ball.h"

namespace crease::convexity {

/// What single points show: the witnesses and the lower estimates.
class Findings {
 public:
  /// The ball holds the box, and counts the work.
  Findings(goldstein::Ball& ball, const Box& box) : ball_(ball), box_(box) {}

  Convexity result;

  /// A point in the region of a piece.
  void onPiece(const Vec& point, const Branches& branches);
  /// Throws the germ's DomainError.
  void onKink(const Site& site);
  /// Climbs from the best points to local maxima of the slope and of the downward curvature. Returns false if that
  /// curvature grows without bound.
  bool climb();

 private:
  bool singularAt(const Vec& point);
  /// The box's side along an axis, forwards or backwards.
  [[nodiscard]] Vec stepOf(int way) const;

  goldstein::Ball& ball_;
  Box box_;
};

}  // namespace crease::convexity
