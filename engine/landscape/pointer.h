#pragma once

#include <optional>
#include <span>

#include "engine/problem/objective.h"

namespace crease {

/// A dragged point, and the places near it that have short decimal coordinates.
class Pointer {
 public:
  /// An axis with no reach keeps its coordinate.
  Pointer(const Objective& objective, Vec point, Vec reach)
      : objective_(objective), point_(std::move(point)), reach_(std::move(reach)) {}

  /// The offset from the pointer, in reaches.
  [[nodiscard]] Vec offset(const Vec& place) const;
  /// Keeps so many digits below the size of the reach.
  [[nodiscard]] Vec rounded(const Vec& place, int digits) const;
  /// The shortest decimal near `place` at which the functions vanish. Typed constants make junctions at such points,
  /// even where kinks touch or one crosses itself and Newton's method is of little use.
  [[nodiscard]] std::optional<Vec> shortest(const Vec& place, std::span<const int> functions, int fewestDigits) const;

 private:
  [[nodiscard]] bool liesOn(const Vec& place, std::span<const int> functions) const;

  const Objective& objective_;
  Vec point_;
  Vec reach_;
};

}  // namespace crease
