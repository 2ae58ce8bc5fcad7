#include "engine/calculus/rules/steepest.h"

#include <Eigen/Geometry>
#include <algorithm>

#include "engine/convex/cone_search.h"

namespace crease {
namespace {

/// Of an angle.
constexpr double noise = 1e-12;

/// The rays, in order, of the part of a cone that lies behind a plane.
std::vector<Vec> clipped(const std::vector<Vec>& rays, const Vec& normal) {
  std::vector<Vec> kept;
  for (size_t at = 0; at < rays.size(); ++at) {
    const Vec& next = rays[(at + 1) % rays.size()];
    const double here = rays[at].dot(normal);
    const double there = next.dot(normal);
    if (here <= noise) kept.push_back(rays[at]);
    // An arc has only one side.
    if (std::min(here, there) < -noise && std::max(here, there) > noise && (rays.size() > 2 || at == 0))
      kept.push_back((std::abs(there) * rays[at] + std::abs(here) * next).normalized());
  }
  return kept;
}

/// A linear function is least on a ray of a cone, at its own steepest direction, or at that of one of the walls.
std::vector<Vec> candidatesIn(const std::vector<Vec>& rays, const Vec& gradient) {
  std::vector<Vec> candidates = rays;
  const Vec down = -gradient.stableNormalized();
  if (!down.isZero(0)) candidates.push_back(down);
  for (size_t at = 0; at < rays.size() && rays.size() > 1; ++at) {
    const Vec wall = rays[at].cross(rays[(at + 1) % rays.size()]).normalized();
    if (const Vec along = down - down.dot(wall) * wall; along.norm() > noise) candidates.push_back(along.normalized());
  }
  return candidates;
}

}  // namespace

std::optional<Slope> steepestSlope(Germ& germ, std::span<const Vec> normals, double cost, Budget& budget) {
  std::optional<Slope> steepest;
  const auto slopeAlong = [&](const Vec& direction) {
    budget.spend(20 * cost + 200);
    return germ.toward({{direction}}).gradient.dot(direction);
  };
  const auto offer = [&](const Vec& direction) {
    if (std::ranges::any_of(normals, [&](const Vec& normal) { return normal.dot(direction) > 4 * noise; })) return;
    const double rate = slopeAlong(direction);
    if (!steepest || rate < steepest->rate - noise * std::abs(rate)) steepest = {direction, rate};
  };
  for (Cell& cell : germ.cells()) {
    if (budget.spent()) break;
    for (const Vec& normal : normals) cell.rays = clipped(cell.rays, normal);
    if (cell.rays.empty()) continue;
    std::ranges::for_each(candidatesIn(cell.rays, cell.gradient), offer);
    if (!cell.curved) continue;
    const Vec middle = centroid(cell.rays).normalized();
    const size_t stride = 1 + cell.rays.size() / 8;
    for (size_t at = 0; at < cell.rays.size(); at += stride) {
      const Vec start = (cell.rays[at] + middle).normalized();
      offer(climbInCone(cell.rays, start, [&](const Vec& direction) { return -slopeAlong(direction); }));
    }
  }
  return steepest;
}

}  // namespace crease
