#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/problem/objective.h"

namespace crease {

/// The normal space of the set on which some functions vanish.
class Normals {
 public:
  /// Keeps each function whose gradient is independent of those before it, or of many the most independent. Only the
  /// axes in `movable` count.
  Normals(const std::vector<Jet>& jets, std::span<const int> functions, const Vec& movable = Vec::Ones());

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] std::span<const int> functions() const { return std::span(functions_).first(rank_); }
  [[nodiscard]] const Vec& direction(int index) const { return basis_[index]; }
  [[nodiscard]] Vec tangential(const Vec& vector) const;
  /// The shortest move that changes the kept functions by `changes`, to first order.
  [[nodiscard]] Vec move(const Vec& changes) const;
  /// The move that makes the kept functions zero.
  [[nodiscard]] Vec newtonStep(const std::vector<Jet>& jets) const;

 private:
  int rank_ = 0;
  std::array<int, maxDimension> functions_{};
  std::array<Vec, maxDimension> basis_;
  Mat gradients_ = Mat::Zero();  ///< In the basis, one to a row: lower triangular.
};

/// A nearby point at which all of `functions` vanish, by Newton's method, with a radius that covers its own error.
std::optional<Site> project(const Objective& objective, const Vec& start, std::span<const int> functions,
                            const Branches& branches = {}, const Vec& movable = Vec::Ones());

}  // namespace crease
