#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/calculus/proximal/bounds.h"
#include "engine/calculus/proximal/minimizers.h"

namespace crease::proximal {

/// Branch and bound, lowest bound first, over cubes that grow around the problem's point.
class Search {
 public:
  Search(Penalized& problem, Minimizers& minimizers) : problem_(problem), minimizers_(minimizers), bounds_(problem) {}

  /// Searches the part of the cube of this radius that is new. Returns a witness if it finds a pole.
  std::optional<std::string> extendTo(double radius);
  /// Whether no point beyond this radius is as good as the best.
  bool excludesBeyond(double radius);
  /// Whether every box that was searched has been shown to hold nothing better.
  [[nodiscard]] bool proved() const { return doubt_ >= minimizers_.goodEnough(); }

 private:
  void add(const Box& box);
  [[nodiscard]] int axisToSplit(const Bound& bound) const;
  [[nodiscard]] double resolution(const Box& box, int axis) const;
  [[nodiscard]] double neighbourhood(const Vec& point) const;
  void polishNear(const Vec& point);
  std::optional<std::string> visit(const Bound& bound);

  Penalized& problem_;
  Minimizers& minimizers_;
  Bounds bounds_;
  std::optional<Box> region_;
  std::vector<Bound> heap_;
  std::vector<Vec> polished_;
  double doubt_ = infinity;  ///< The least bound of a box that was given up.
  int falsePoles_ = 0;
};

}  // namespace crease::proximal
