#include "engine/monitors/minimizers.h"

#include <algorithm>

#include "engine/geometry/local_geometry.h"
#include "engine/monitors/constants.h"
#include "engine/problem/feasible.h"

namespace crease::monitors {
namespace {

constexpr int mostSettlingSteps = 120;
constexpr size_t mostExamined = 12;

/// The nearest of the points offered.
struct Closest {
  Vec to;
  std::optional<Vec> point;

  void offer(const std::optional<Vec>& other) {
    if (other && (!point || (*other - to).stableNorm() < (*point - to).stableNorm())) point = other;
  }
};

[[noreturn]] void refuseFlat(const Subject& subject, const Vec& point) {
  throw Unmet("f is not sharp: it grows more slowly than the distance from its minimizer " + subject.pointText(point));
}

}  // namespace

Minimizers::Minimizers(Subject& subject, const Box& region) : subject_(subject), region_(region) {
  const Problem& problem = subject.problem;
  const Critical critical = subject.kept("critical", region, [&] {
    return subject.search([&](Budget& budget) { return findCritical(problem, region, budget); });
  });
  complete_ = critical.complete;
  if (!critical.empty()) value_ = critical.values().front();
  const auto excess = [&](double value, const Vec& at) {
    return (value - value_) / (subject.roundingAt(at) + 1e-12 * std::abs(value_) + 1e-300);
  };
  sets_ = critical;
  std::erase_if(sets_.points, [&](const CriticalPoint& set) { return excess(set.value, set.site.point) > 1; });
  std::erase_if(sets_.curves, [&](const CriticalCurve& set) { return excess(set.value, set.points.front()) > 1; });
  std::erase_if(sets_.regions, [&](const CriticalRegion& set) { return excess(set.value, set.point) > 1; });

  const auto depth = [&](const Vec& point) {
    return isFeasible(problem.constraints, point) ? -subject.f.value(point) : undefined;
  };
  const Peak lowest =
      subject.kept("lowest", region, [&] { return highestOn(subject, region, subject.f.cost(), depth); });
  const Vec& best = subject.run.points[std::ranges::min_element(subject.run.values) - subject.run.values.begin()];
  if (sets_.empty() || excess(-lowest.value, lowest.point) < -16 || excess(-depth(best), best) < -16) {
    throw Unmet(complete_ ? "f has no minimizer in the box: it falls lower than at any critical point"
                          : "the search for the minimizers of f was cut short");
  }
}

double Minimizers::cost() const {
  double cost = 10.0 * static_cast<double>(sets_.points.size());
  for (const CriticalCurve& curve : sets_.curves) cost += 20.0 * static_cast<double>(curve.points.size());
  for (const CriticalRegion& plateau : sets_.regions) cost += 10.0 * static_cast<double>(plateau.cells.size());
  return isolated() ? cost : cost + 100 * subject_.f.cost();
}

/// Polyak's steps, which near X* go along its normal.
std::optional<Vec> Minimizers::settled(Vec point) const {
  const double first = subject_.f.value(point) - value_;
  for (int step = 0; step < mostSettlingSteps && point.allFinite(); ++step) {
    const double gap = subject_.f.value(point) - value_;
    if (std::isnan(gap)) return {};
    if (gap <= subject_.roundingAt(point) + 1e-15 * std::abs(value_))
      return isFeasible(subject_.problem.constraints, point) ? std::optional(point) : std::nullopt;
    try {
      const Vec gradient = subject_.f.subgradient(point).gradient;
      // Within rounding of a plateau's edge, the subgradient may be the plateau's.
      if (gradient.isZero(0) && step > 0 && gap < 1e-6 * first) return point;
      const Vec move = gap / gradient.squaredNorm() * gradient;
      if (largest(move) < 1e-15 * largest(region_.size())) return point - move;
      point -= move;
    } catch (const DomainError&) {
      return {};
    }
  }
  return {};
}

Vec Minimizers::nearest(const Vec& point) const {
  Closest closest{point};
  for (const CriticalPoint& minimizer : sets_.points) closest.offer(minimizer.site.point);
  if (isolated()) return *closest.point;
  Closest traced{point};
  for (const CriticalCurve& curve : sets_.curves) {
    for (size_t at = 0; at < curve.points.size(); ++at)
      traced.offer(nearestOnSegment(point, curve.points[at], curve.points[at == 0 ? 0 : at - 1]));
  }
  for (const CriticalRegion& plateau : sets_.regions) {
    traced.offer(plateau.point);
    for (const Box& cell : plateau.cells) traced.offer(Vec(point.cwiseMax(cell.lo).cwiseMin(cell.hi)));
  }
  closest.offer(settled(*traced.point).value_or(*traced.point));
  closest.offer(settled(point));
  return *closest.point;
}

Constant Minimizers::initialGap() const {
  // That nothing is lower on the rim of the region is known only from samples, unless f is convex.
  bool convex = subject_.problem.constraints.empty();
  try {
    requireConvex(subject_, region_);
    convex = convex && weakConvexityOn(subject_, region_).source == Source::Proved;
  } catch (const Unmet&) {
    convex = false;
  }
  return {"Delta", "Δ", std::max(0.0, subject_.valueAt(0) - value_), convex ? Source::Proved : Source::Estimated};
}

/// The least directional derivative across X*, at its isolated points and amid its curves.
double Minimizers::leastSlope() const {
  std::vector<std::pair<Site, int>> sites;
  sites.reserve(sets_.points.size() + sets_.curves.size());
  for (const CriticalPoint& minimizer : sets_.points) sites.emplace_back(minimizer.site, 0);
  for (const CriticalCurve& curve : sets_.curves) {
    const Vec& point = curve.points[curve.points.size() / 3];
    if (curve.points.size() > 3) sites.emplace_back(Site{point, 1e-13 * region_.size() + 1e-15 * point.cwiseAbs()}, 1);
  }
  if (sites.size() > mostExamined) sites.resize(mostExamined);
  const Arrangement arrangement(subject_.problem);
  double least = infinity;
  for (const auto& [site, dimension] : sites) {
    subject_.afford(1e3 * subject_.f.cost());
    Budget budget(1e8);
    const LocalGeometry geometry = geometryAt(arrangement, site, {region_.size()}, budget);
    if (geometry.dimension < dimension) continue;
    if (geometry.dimension > dimension || !(geometry.sharpness > 0)) refuseFlat(subject_, site.point);
    least = std::min(least, geometry.sharpness);
  }
  return least;
}

/// (f − min f) / dist, or NaN where rounding would decide it.
double Minimizers::growthAt(const Vec& point) const {
  const double gap = subject_.f.value(point) - value_;
  const double far = distance(point);
  const bool clear = gap > 1e3 * subject_.roundingAt(point) && far > 1e-7 * largest(region_.size());
  return clear && isFeasible(subject_.problem.constraints, point) ? gap / far : undefined;
}

Constant Minimizers::sharpness(bool convex) const {
  return subject_.kept(convex ? "convex sharpness" : "sharpness", region_, [&]() -> Constant {
    const double local = leastSlope();
    // Along a ray from its minimizer a convex function only gets steeper.
    if (convex && isolated() && complete_) return {"mu", "μ", local, Source::Proved};
    const auto slowness = [&](const Vec& point) { return -growthAt(point); };
    const Peak slowest = highestOn(subject_, region_, cost() + subject_.f.cost(), slowness);
    const Vec foot = nearest(slowest.point);
    const auto slope = [&](const Vec& point) { return -slowness(point); };
    const double typical = highestOn(subject_, region_, cost() + subject_.f.cost(), slope).value;
    const bool close = (slowest.point - foot).norm() < 1e-3 * largest(region_.size());
    if (close && -slowest.value < 1e-3 * std::min(typical, local)) refuseFlat(subject_, foot);
    const double least = std::min(local, -slowest.value);
    if (!std::isfinite(least)) throw Unmet("f is not sharp: it is constant on the box");
    return {"mu", "μ", least, Source::Estimated};
  });
}

}  // namespace crease::monitors
