#pragma once

#include "engine/geometry/critical.h"
#include "engine/monitors/report.h"

namespace crease::monitors {

/// The set X* of the lowest critical points in a region.
class Minimizers {
 public:
  /// Throws Unmet if f gets lower than any critical value there. The subject must outlive it.
  Minimizers(Subject& subject, const Box& region);

  [[nodiscard]] double value() const { return value_; }
  /// All of X* is isolated points, so distances to it are exact.
  [[nodiscard]] bool isolated() const { return sets_.curves.empty() && sets_.regions.empty(); }
  /// The work of one `nearest`.
  [[nodiscard]] double cost() const;

  /// On a curve or a plateau it is a minimizer near the nearest, and tends to that as the point comes close.
  [[nodiscard]] Vec nearest(const Vec& point) const;
  [[nodiscard]] double distance(const Vec& point) const { return (point - nearest(point)).stableNorm(); }

  /// Δ = f(x₀) − min f
  [[nodiscard]] Constant initialGap() const;
  /// The largest μ with f − min f ≥ μ dist(·, X*) on the region. Throws Unmet if there is none.
  [[nodiscard]] Constant sharpness(bool convex) const;

 private:
  [[nodiscard]] std::optional<Vec> settled(Vec point) const;
  [[nodiscard]] double leastSlope() const;
  [[nodiscard]] double growthAt(const Vec& point) const;

  Subject& subject_;
  Box region_;
  CriticalSets sets_;
  double value_ = infinity;
  bool complete_ = true;
};

}  // namespace crease::monitors
