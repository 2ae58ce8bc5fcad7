#include "engine/dynamics/stable_set.h"

#include <algorithm>

#include "engine/calculus/formula_objective.h"
#include "engine/calculus/nearest.h"
#include "engine/convex/directions.h"
#include "engine/dynamics/flow/solve.h"
#include "engine/geometry/local_geometry.h"
#include "engine/problem/feasible.h"

namespace crease {
namespace {

/// The flow is run in rounds, each twice as long as the last.
constexpr int mostRounds = 11;
/// How far from a saddle the backward flow starts, in sides of the box.
constexpr double offset = 1e-4;

std::shared_ptr<const Problem> reversed(const Problem& problem) {
  Graph graph = *problem.graph;
  const int negated = graph.unary(Op::Negate, problem.whole.node);
  Problem result = Problem::of(compile(graph, negated, problem.dimension));
  result.constraints = problem.constraints;
  return std::make_shared<const Problem>(std::move(result));
}

/// Unit vectors all around the span of one or two orthonormal ones.
std::vector<Vec> fan(const std::vector<Vec>& basis) {
  if (basis.size() == 1) return {basis[0], -basis[0]};
  std::vector<Vec> directions = spreadDirections(basis.empty() ? 0 : 24, 2);
  for (Vec& direction : directions) direction = direction.x() * basis[0] + direction.y() * basis[1];
  return directions;
}

/// The points of a small circle at which f is higher than at its centre and on either side.
std::vector<Vec> crests(const Objective& objective, const CriticalPoint& saddle, double radius) {
  constexpr int count = 360;
  std::vector<Vec> ring = spreadDirections(count, 2);
  for (Vec& point : ring) point = saddle.site.point + radius * point;
  std::vector<Vec> found;
  for (int at = 0; at < count; ++at) {
    const auto height = [&](int shift) { return objective.value(ring[(at + count + shift) % count]); };
    if (height(0) > saddle.value && height(0) > height(-1) && height(0) >= height(1)) found.push_back(ring[at]);
  }
  return found;
}

/// Points along M from which the flow slides to `start`, about `spacing` apart.
std::vector<Vec> climb(const Manifold& manifold, const Vec& start, double spacing, const Box& box) {
  constexpr int parts = 16;
  std::vector<Vec> points;
  std::optional<Site> site = manifold.settle(start);
  for (int step = 1; step < 30 * parts && site && box.contains(site->point) && manifold.withinBorders(site->point);
       ++step) {
    if (step % parts == 0) points.push_back(site->point);
    const double height = manifold.value(site->point);
    site = manifold.settle(site->point + spacing / parts * manifold.riemannian(*site).gradient.stableNormalized());
    if (site && !(manifold.value(site->point) > height)) break;
  }
  return points;
}

}  // namespace

StableSet::StableSet(const Problem& problem, const Critical& critical, const Box& box, double slope)
    : problem_(std::make_shared<const Problem>(problem)), box_(box), crossing_(largest(box.size()) / slope) {
  std::ranges::copy_if(critical.points, std::back_inserter(saddles_), [](const CriticalPoint& point) {
    return point.kind != CriticalKind::Minimum && point.kind != CriticalKind::Maximum;
  });
}

Trajectory StableSet::flow(const std::shared_ptr<const Problem>& problem, const Vec& start, int round,
                           Budget& budget) const {
  budget.spend(5000);
  if (!isFeasible(problem->constraints, start)) return {.status = Status::LeftDomain};
  try {
    // Only the backward flow is drawn. Of the forward one the end is enough.
    const FlowPlan plan = problem == problem_ ? FlowPlan{.tolerance = 1e-7, .fewestSteps = 1} : FlowPlan{};
    return solveFlow(*problem, requireFeasible(*problem, start, "start"), std::ldexp(crossing_, round - 2), plan,
                     budget);
  } catch (const DomainError&) {
    return {.status = Status::LeftDomain};
  }
}

bool StableSet::holds(const Vec& start, Budget& budget) const {
  const Scale scale{box_.size()};
  Vec point = start;
  for (int round = 0; round < mostRounds; ++round) {
    const Trajectory path = flow(problem_, point, round, budget);
    if (path.points.empty()) return false;
    point = path.points.back();
    const bool over = path.status != Status::Finished;
    // f never rises, so a saddle above the point is out of reach.
    double gap = infinity;
    for (const CriticalPoint& saddle : saddles_) {
      const double distance = scale.distance(saddle.site.point, point);
      if (distance < 1e-5) return true;
      if (saddle.value <= path.values.back()) gap = std::min(gap, distance);
    }
    if (over || gap == infinity || !box_.grown(box_.size()).contains(point)) return false;
    if (round == mostRounds - 1) return gap < 0.01;
    if (scale.distance(point, path.points.front()) < 1e-5 * gap) return false;
  }
  return false;
}

std::vector<Vec> StableSet::ascent(const std::shared_ptr<const Problem>& reversed, const Vec& start,
                                   Budget& budget) const {
  std::vector<Vec> points{start};
  for (int round = 0; round < 2 * mostRounds && !budget.spent(); ++round) {
    const Trajectory path = flow(reversed, points.back(), round, budget);
    for (const Vec& point : path.points) {
      if (box_.contains(point)) {
        points.push_back(point);
        continue;
      }
      const Vec inside = point.cwiseMax(box_.lo).cwiseMin(box_.hi);
      const Vec move = point - points.back();
      const Vec shares = (point.array() == inside.array()).select(1, (inside - points.back()).cwiseQuotient(move));
      points.emplace_back(points.back() + shares.minCoeff() * move);
      return points;
    }
    if (path.status != Status::Finished) break;
    if ((points.back() - path.points.front()).norm() < 1e-4 * (points.back() - start).norm()) break;
  }
  return points;
}

std::vector<Vec> StableSet::seedsAt(const Arrangement& arrangement, const CriticalPoint& saddle, Budget& budget) const {
  const double radius = offset * box_.size().head(problem_->dimension).minCoeff();
  if (saddle.kind == CriticalKind::Other)
    return problem_->dimension == 2 ? crests(*problem_->whole, saddle, 10 * radius) : std::vector<Vec>();
  const LocalGeometry geometry = geometryAt(arrangement, saddle.site, {box_.size()}, budget);
  std::vector<Vec> rising;
  for (const Curvature& part : geometry.riemannian.curvatures) {
    if (part.value > 0) rising.push_back(part.direction);
  }
  std::vector<Vec> seeds;
  const auto branchFrom = [&](const Vec& point, const std::vector<Vec>& basis, double distance) {
    for (const Vec& direction : fan(basis)) seeds.emplace_back(point + distance * direction);
  };
  if (geometry.stratum.codimension() == 0) {
    branchFrom(saddle.site.point, rising, rising.size() == 1 ? radius : 100 * radius);
    return seeds;
  }
  // The flow may arrive on M anywhere along M's own stable curve.
  branchFrom(saddle.site.point, geometry.riemannian.normals, radius);
  for (const Vec& direction : fan(rising)) {
    for (const Vec& point : climb(geometry.stratum, saddle.site.point + radius * direction, 600 * radius, box_))
      branchFrom(point, geometry.stratum.riemannian(Site::at(point)).normals, radius);
  }
  return seeds;
}

std::vector<std::vector<Vec>> StableSet::curves(Budget& budget) const {
  const Arrangement arrangement(*problem_);
  const std::shared_ptr<const Problem> uphill = reversed(*problem_);
  std::vector<std::vector<Vec>> found;
  for (const CriticalPoint& saddle : saddles_) {
    if (budget.spent()) break;
    for (const Vec& seed : seedsAt(arrangement, saddle, budget)) {
      if (!box_.contains(seed)) continue;
      if (std::vector<Vec> curve = ascent(uphill, seed, budget); curve.size() > 1) found.push_back(std::move(curve));
    }
  }
  return found;
}

}  // namespace crease
