#include "engine/dynamics/flow/descent.h"

#include <Eigen/Geometry>
#include <algorithm>

#include "engine/convex/cone_search.h"
#include "engine/convex/min_norm.h"

namespace crease {
namespace {

constexpr size_t mostCellsTried = 200;
constexpr size_t mostWays = 32;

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

/// The cells around a point, and the steepest descent in each.
class Survey {
 public:
  explicit Survey(Germ& germ) : germ_(germ), cells_(germ.cells()) {
    if (germ.regular() && std::ranges::any_of(cells_, &Cell::curved)) {
      best_.velocity = regularVelocity(cells_, germ);
      return;
    }
    for (const Cell& cell : cells_) {
      candidates_.push_back(cell.curved ? inCurvedCell(cell, germ) : inFlatCell(cell));
      if (preferable(candidates_.back(), best_)) best_ = candidates_.back();
      size_ = std::max(size_, largest(cell.gradient));
    }
  }

  [[nodiscard]] const Vec& steepest() const { return best_.velocity; }

  /// Any solution starts with the projection of minus a cell's gradient on one of that cell's faces.
  std::vector<Way> ways() {
    std::vector<Way> ways{{steepest()}};
    if (germ_.regular() || steepest().isZero(0)) return ways;
    offer(Vec::Zero(), ways);
    for (size_t at = 0; at < std::min(cells_.size(), mostCellsTried); ++at) {
      const Cell& cell = cells_[at];
      offer(candidates_[at].velocity, ways);
      if (cell.rays.size() == 1) continue;
      for (size_t corner = 0; corner < cell.rays.size(); ++corner) {
        const Vec& ray = cell.rays[corner];
        const Vec gradient = cell.curved ? germ_.toward({{ray, 1e-15}}).gradient : cell.gradient;
        offer(std::max(0.0, -component(gradient, ray)) * ray, ways);
        if (cell.rays.size() < 3 || cell.curved) continue;
        const Vec wall = ray.cross(cell.rays[(corner + 1) % cell.rays.size()]).normalized();
        const Vec onWall = gradient.dot(wall) * wall - gradient;
        if (inside(cell.rays, onWall, 1e-11 * onWall.norm())) offer(onWall, ways);
      }
    }
    std::vector<Way> sorted;
    for (auto next = ways.begin(); !ways.empty(); next = std::ranges::min_element(ways, steeper)) {
      sorted.push_back(*next);
      ways.erase(next);
    }
    return sorted;
  }

 private:
  static bool steeper(const Way& a, const Way& b) { return preferable({a.velocity}, {b.velocity}); }

  [[nodiscard]] bool same(const Vec& a, const Vec& b) const { return alike(a, b) || largest(a - b) <= 1e-8 * size_; }

  /// It starts a solution if its negative is in the hull of the gradients of the cells that it touches.
  void offer(const Vec& velocity, std::vector<Way>& ways) {
    if (ways.size() >= mostWays ||
        std::ranges::any_of(ways, [&](const Way& way) { return same(way.velocity, velocity); }))
      return;
    const bool still = velocity.isZero(0);
    std::vector<Vec> gradients;
    bool lingers = false;
    bool curved = false;
    for (size_t at = 0; at < cells_.size(); ++at) {
      const Cell& cell = cells_[at];
      if (!still && !inside(cell.rays, velocity, 1e-11 * velocity.norm())) continue;
      gradients.push_back(cell.curved && !still ? germ_.toward({{velocity}, {centroid(cell.rays)}}).gradient
                                                : cell.gradient);
      curved = curved || cell.curved;
      lingers = lingers || (!same(candidates_[at].velocity, velocity) && (still || !cell.curved));
    }
    if (curved && still) gradients = germ_.clarke().vertices;
    if (!gradients.empty() && distanceToHull(-velocity, gradients) <= (curved ? 1e-7 : 1e-10) * size_)
      ways.push_back({velocity, lingers});
  }

  Germ& germ_;
  std::vector<Cell> cells_;
  std::vector<Candidate> candidates_;
  Candidate best_;
  double size_ = 0;
};

}  // namespace

Vec steepestDescent(Germ& germ) { return Survey(germ).steepest(); }

std::vector<Way> waysFrom(Germ& germ) { return Survey(germ).ways(); }

std::optional<Way> formalWay(Germ& germ, const std::vector<Way>& ways) {
  if (germ.regular()) return {};
  const Vec velocity = -germ.chainRule(germ.clarke()).formal.minNorm;
  if (std::ranges::any_of(ways, [&](const Way& way) { return alike(way.velocity, velocity); })) return {};
  // The field is larger than ∂f only on seams, so the way must keep to one, at the speed that f gives it there.
  const Piece piece = germ.toward({{velocity, 1e-12 * largest(velocity)}});
  const bool keeps =
      !piece.along.empty() && std::abs((piece.gradient + velocity).dot(velocity)) <= 1e-9 * velocity.squaredNorm();
  return velocity.isZero(0) || keeps ? std::optional(Way{velocity, true, true}) : std::nullopt;
}

}  // namespace crease
