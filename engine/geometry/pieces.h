#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "engine/geometry/arrangement.h"

namespace crease {

/// Numbers the smooth pieces as they are met. Branches that give one function give one piece.
class PieceNumbers {
 public:
  PieceNumbers(std::shared_ptr<const Arrangement> arrangement, Box box);

  /// −1 where f is undefined or outside X.
  int at(const Vec& point);
  [[nodiscard]] int count() const { return static_cast<int>(prints_.size()); }

 private:
  int numberOf(const Branches& branches);

  std::shared_ptr<const Arrangement> arrangement_;
  Box box_;
  std::map<Branches, int> known_;
  std::map<std::pair<float, float>, int> prints_;  ///< By their values at two fixed points.
  std::vector<double> values_;
};

/// What the flow does at a kink.
enum class Passage : std::uint8_t { Slides, Crosses, Leaves };

struct KinkPoint {
  Vec point;
  Vec normal;
  Passage passage;
};

/// A point of the kink between two near points, moving only along the axes in `movable`. Nothing if f is smooth there,
/// or jumps.
std::optional<KinkPoint> kinkBetween(const Objective& objective, const Vec& a, const Vec& b, const Vec& movable);

}  // namespace crease
