#pragma once

#include <vector>

namespace crease {

class Graph;

/// What the spelling of a function shows about it everywhere. A flag that is not set proves nothing.
struct Makeup {
  bool piecewiseAffine = true;
  bool convexKinks = true;   ///< It is Clarke regular. If it is piecewise affine too, it is convex.
  bool concaveKinks = true;  ///< Its negative is. A smooth function has both flags.

  [[nodiscard]] bool smooth() const { return convexKinks && concaveKinks; }
  [[nodiscard]] Makeup times(double factor) const {
    return factor < 0 ? Makeup{piecewiseAffine, concaveKinks, convexKinks} : *this;
  }
};

/// One for each node.
std::vector<Makeup> makeupOf(const Graph& graph);

}  // namespace crease
