#pragma once

#include "engine/calculus/goldstein/walker.h"

namespace crease::goldstein {

/// A face and one of its points in the ball.
struct Spot {
  Face face;
  Vec point;
};

/// The faces that meet both a box and the ball, with only the seams that are open in the box as their walls. If the
/// seams are straight it finds all of them, unless the budget ends.
std::vector<Spot> facesIn(Ball& ball, const Box& box, const Enclosure& enclosure);

/// A point of a box that no formula is likely to single out.
inline Vec arbitraryPoint(const Box& box) { return box.at(Vec(0.5137, 0.4791, 0.5329)); }

/// What the search for faces leaves of the budget, as a share of what it spends.
constexpr double reserve = 0.6;

}  // namespace crease::goldstein
