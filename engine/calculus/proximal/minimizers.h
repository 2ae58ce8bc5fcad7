#pragma once

#include <vector>

#include "engine/calculus/proximal/penalized.h"

namespace crease::proximal {

/// A point at which φ was evaluated.
struct Candidate {
  static constexpr int unpolished = maxDimension + 1;

  Vec point;
  Rounded value;
  int held = unpolished;  ///< How many kinks held it when Newton's method converged to it.
  bool flat = false;      ///< φ has no curvature in some direction along those kinks.
};

/// The best points so far: all whose values cannot be told from the least.
class Minimizers {
 public:
  explicit Minimizers(Penalized& problem) : problem_(problem) {}

  void offer(const Candidate& candidate);
  void offer(const Vec& point);

  [[nodiscard]] const std::vector<Candidate>& all() const { return ties_; }
  /// The one with the least upper bound on its value. There must be one.
  [[nodiscard]] const Candidate& best() const { return best_; }
  /// The minimum is no higher than this.
  [[nodiscard]] double ceiling() const { return ceiling_; }
  /// A box in which φ is at least this holds nothing that is better by enough to matter.
  [[nodiscard]] double goodEnough() const { return goodEnough_; }
  /// Whether the minimizers appear to fill a curve or more.
  [[nodiscard]] bool continuum() const;

 private:
  [[nodiscard]] bool tied(const Rounded& value) const;
  bool supersedes(const Candidate& a, const Candidate& b);

  Penalized& problem_;
  std::vector<Candidate> ties_;
  Candidate best_;
  double ceiling_ = infinity;
  double goodEnough_ = infinity;
};

}  // namespace crease::proximal
