#pragma once

#include <vector>

#include "engine/geometry/critical.h"
#include "engine/geometry/roots.h"

namespace crease {

/// Whether two critical values are one.
inline bool sameValue(const Rounded& a, const Rounded& b) {
  return std::abs(a.value - b.value) <= 16 * (a.error + b.error);
}

/// Joins samples of critical regions: those of one value in neighbouring cells of a grid.
class Plateaus {
 public:
  /// The grid has 2^levels cells a side.
  Plateaus(const Arrangement& arrangement, const Box& box, int levels, const std::vector<const Root*>& samples);

  /// Takes a critical point into the region that it touches, if there is one.
  bool absorb(const Vec& point, const Rounded& value);
  [[nodiscard]] const std::vector<CriticalRegion>& regions() const { return regions_; }

 private:
  using Index = Eigen::Array3i;

  struct Level {
    Rounded value;
    std::vector<int> cells;  ///< The region that each belongs to, or one of two marks.
  };

  [[nodiscard]] Index indexOf(const Vec& point) const;
  /// The cells of a block, as far as they are in the grid.
  [[nodiscard]] std::vector<int> block(const Index& first, const Index& last) const;
  Level& levelOf(const Rounded& value);
  void flood(Level& level, int seed);
  void join(const Root& sample, const Rounded& value);

  const Arrangement& arrangement_;
  Box box_;
  Index counts_ = Index::Ones();
  std::vector<Level> levels_;
  std::vector<CriticalRegion> regions_;
};

}  // namespace crease
