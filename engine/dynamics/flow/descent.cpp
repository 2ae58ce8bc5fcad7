#include "engine/dynamics/flow/descent.h"

#include <Eigen/Geometry>
#include <algorithm>

#include "engine/convex/cone_search.h"
#include "engine/convex/min_norm.h"

namespace crease {
namespace {

/// The steepest descent within one cell.
struct Candidate {
  Vec velocity = Vec::Zero();
  int freedom = 0;  ///< The dimension of the cell's face that it lies in.
};

bool inside(const std::vector<Vec>& rays, const Vec& vector, double slack) {
  const Vec middle = centroid(rays);
  if (rays.size() == 1) return vector.dot(middle) > 0;
  for (size_t at = 0; at < rays.size(); ++at) {
    const Vec& next = rays[(at + 1) % rays.size()];
    const Vec wall = rays[at].cross(rays.size() == 2 ? Vec(Vec::UnitZ()) : next).normalized();
    if (wall.dot(vector) * (wall.dot(middle) > 0 ? 1 : -1) < -slack) return false;
  }
  return true;
}

/// The component along a unit vector, or zero if it is only rounding.
double component(const Vec& vector, const Vec& unit) {
  const double size = vector.dot(unit);
  return std::abs(size) > 1e-14 * vector.cwiseAbs().dot(unit.cwiseAbs()) ? size : 0;
}

/// The projection of minus the gradient on the cell.
Candidate inFlatCell(const Cell& cell) {
  const Vec downhill = -cell.gradient;
  if (inside(cell.rays, downhill, 0)) return {downhill, 3};
  Candidate best;
  for (size_t at = 0; at < cell.rays.size(); ++at) {
    const Vec& ray = cell.rays[at];
    const double along = component(downhill, ray);
    if (along > best.velocity.norm() && best.freedom < 2) best = {along * ray, 1};
    if (cell.rays.size() < 3) continue;
    const Vec& next = cell.rays[(at + 1) % cell.rays.size()];
    const Vec sideways = ray.cross(next).cross(ray).normalized();
    const double across = component(downhill, sideways);
    const Vec onWall = along * ray + across * sideways;
    const bool between = across > 0 && along * next.dot(sideways) > across * next.dot(ray);
    if (between && onWall.norm() >= best.velocity.norm()) best = {onWall, 2};
  }
  return best;
}

Candidate inCurvedCell(const Cell& cell, Germ& germ) {
  const auto speed = [&](const Vec& unit) { return -component(germ.toward({{unit, 1e-15}}).gradient, unit); };
  std::vector<Vec> starts = cell.rays;
  starts.emplace_back(centroid(cell.rays).normalized());
  const Vec best = climbInCone(cell.rays, *std::ranges::max_element(starts, {}, speed), speed);
  return {std::max(speed(best), 0.0) * best, 0};
}

/// At a regular cone the search above can be replaced by Wolfe's method, which cannot stall on a ridge.
Vec regularVelocity(const std::vector<Cell>& cells, Germ& germ) {
  Vec velocity = -minNorm([&](const Vec& direction) { return germ.toward({{direction}}).gradient; }).point;
  double size = 0;
  for (const Cell& cell : cells) size = std::max(size, largest(cell.gradient));
  if (largest(velocity) <= 1e-13 * size) return Vec::Zero();
  // It finds a cone's axis to only half the digits, and the cells' rays have them all.
  for (const Cell& cell : cells) {
    for (const Vec& ray : cell.rays) {
      const double speed = -component(germ.toward({{ray, 1e-15}}).gradient, ray);
      if ((speed * ray - velocity).norm() > 1e-7 * size || speed <= 0) continue;
      const auto shifted = [&](const Vec& direction) -> Vec {
        return germ.toward({{direction}}).gradient + speed * ray;
      };
      if (largest(minNorm(shifted).point) <= 1e-11 * size) return speed * ray;
    }
  }
  return velocity;
}

bool alike(const Vec& a, const Vec& b) { return (a - b).norm() <= 1e-6 * std::max(a.norm(), b.norm()); }

bool preferable(const Candidate& a, const Candidate& b) {
  const double gain = a.velocity.norm() - b.velocity.norm();
  if (std::abs(gain) > 1e-13 * a.velocity.norm()) return gain > 0;
  if (alike(a.velocity, b.velocity)) return a.freedom > b.freedom;
  for (int axis = 0; axis < 3; ++axis) {
    const double lead = a.velocity[axis] - b.velocity[axis];
    if (std::abs(lead) > 1e-7 * a.velocity.norm()) return lead > 0;
  }
  return false;
}

/// Whether minus the velocity is in the hull of the gradients of the cells that it touches.
bool startsSolution(const Vec& velocity, const std::vector<Cell>& cells) {
  std::vector<Vec> gradients;
  double size = 0;
  for (const Cell& cell : cells) {
    if (!velocity.isZero(0) && !inside(cell.rays, velocity, 1e-11 * velocity.norm())) continue;
    gradients.push_back(cell.gradient);
    size = std::max(size, largest(cell.gradient));
  }
  return !gradients.empty() && distanceToHull(-velocity, gradients) <= 1e-10 * size;
}

}  // namespace

Descent steepestDescent(Germ& germ) {
  const std::vector<Cell> cells = germ.cells();
  const bool regular = germ.regular();
  if (regular && std::ranges::any_of(cells, &Cell::curved)) return {regularVelocity(cells, germ)};

  std::vector<Candidate> candidates(1);  // Standing still comes first.
  Candidate best;
  for (const Cell& cell : cells) {
    candidates.push_back(cell.curved ? inCurvedCell(cell, germ) : inFlatCell(cell));
    if (preferable(candidates.back(), best)) best = candidates.back();
  }
  if (regular) return {best.velocity};
  candidates.resize(std::min<size_t>(candidates.size(), 1000));
  return {best.velocity, std::ranges::none_of(candidates, [&](const Candidate& other) {
            return !alike(other.velocity, best.velocity) && startsSolution(other.velocity, cells);
          })};
}

}  // namespace crease
