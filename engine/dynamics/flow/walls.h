#pragma once

#include <map>
#include <memory>
#include <vector>

#include "engine/problem/problem.h"

namespace crease {

/// Turns the flow over X into a flow with no constraints.
///
/// The subdifferential of f + Σ K max(g, 0), with K |g| for an equality, is ∂f + N_X with the cone cut off at
/// multipliers of K. So while no multiplier reaches its K the two flows are the same, exactly, and the boundary is one
/// more kink. When one does, the regime ends as if to leave that kink, and the next one gets a higher wall.
class Walls {
 public:
  explicit Walls(const Problem& problem);
  ~Walls();

  /// A function whose steepest descent from the site keeps to X, with room to spare. It lives as long as this does.
  const Objective& around(const Site& site);
  /// Whether the point is farther outside X than `allowance`, which happens only where a constraint has no slope.
  [[nodiscard]] bool breached(const Vec& point, double allowance) const;

 private:
  const Objective& withHeights(const std::vector<double>& heights);

  const Problem& problem_;
  std::unique_ptr<Graph> graph_;
  std::vector<double> heights_;
  std::map<std::vector<double>, std::shared_ptr<const Objective>> built_;
};

}  // namespace crease
