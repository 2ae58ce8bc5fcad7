#include "engine/problem/feasible.h"

#include <algorithm>

#include "engine/convex/farthest.h"
#include "engine/convex/min_norm.h"

namespace crease {
namespace {

/// `normals` is the support of a bounded set that spans the cone. The cone is cut off at a reach, which grows until no
/// normal can shorten the result: a longer one than needed would only cost digits.
ConstrainedMinNorm minNormOfSum(const Support& set, const Support& normals) {
  const Vec own = minNorm(set).point;
  if (own.isZero(0)) return {own, own, own};
  ConstrainedMinNorm best;
  for (double reach = 2 * own.stableNorm(); true; reach *= 16) {
    std::vector<std::pair<Vec, Vec>> parts;
    const MinNorm sum = minNorm([&](const Vec& direction) {
      const Vec normal = normals(direction);
      const Vec part = set(direction);
      return parts.emplace_back(normal.dot(direction) > 0 ? Vec(part + reach * normal) : part, part).first;
    });
    best = {sum.point, Vec::Zero(), Vec::Zero()};
    for (size_t at = 0; at < sum.corners.size(); ++at) {
      const auto apart = [&](const std::pair<Vec, Vec>& part) { return largest(part.first - sum.corners[at]); };
      best.subgradient += sum.weights[at] * std::ranges::min(parts, {}, apart).second;
    }
    if (largest(best.point) <= 1e-14 * reach) best.point.setZero();
    const Vec way = best.point.stableNormalized();
    if (best.point.isZero(0) || normals(-way).dot(way) * largest(best.point) >= -1e-8 * largest(own) ||
        reach > 1e7 * largest(own))
      break;
  }
  best.normal = best.point - best.subgradient;
  return best;
}

/// Then the directional derivative gives the set's support exactly, and far sooner than tracing it would.
bool roundAndRegular(Germ& germ) { return germ.regular() && std::ranges::any_of(germ.cells(), &Cell::curved); }

Support supportOf(const std::shared_ptr<Germ>& germ) {
  if (roundAndRegular(*germ)) return [germ](const Vec& way) { return germ->toward({{way}}).gradient; };
  return [set = germ->clarke()](const Vec& way) { return farthestOf(set.vertices, way); };
}

}  // namespace

double excessOf(const Constraint& constraint, const Site& site) {
  thread_local std::vector<Rounded> values;
  constraint.function->evaluate(site, {}, values);
  return values.back().value;
}

const Constraint* brokenConstraint(std::span<const Constraint> constraints, const Site& site) {
  for (const Constraint& constraint : constraints) {
    const double excess = excessOf(constraint, site);
    if (constraint.equality ? excess != 0 : !(excess <= 0)) return &constraint;
  }
  return nullptr;
}

NormalCone normalCone(std::span<const Constraint> constraints, const Site& site) {
  NormalCone cone;
  const auto add = [&](const Vec& unit) {
    if (std::ranges::none_of(cone.generators, [&](const Vec& known) { return largest(known - unit) <= 1e-14; }))
      cone.generators.push_back(unit);
  };
  for (int at = 0; at < std::ssize(constraints); ++at) {
    if (!constraints[at].equality && excessOf(constraints[at], site) < 0) continue;
    const Subdifferential set = constraints[at].function->germAt(site)->clarke();
    cone.active.push_back(at);
    cone.curved = cone.curved || set.curved;
    cone.qualified = cone.qualified && !set.minNorm.isZero(0);
    for (const Vec& vertex : set.vertices) {
      if (vertex.isZero(0)) continue;
      add(vertex.stableNormalized());
      if (constraints[at].equality) add(-vertex.stableNormalized());
    }
  }
  return cone;
}

ConstrainedMinNorm minNormOver(std::span<const Vec> vertices, const NormalCone& cone) {
  return minNormOfSum(
      [&](const Vec& way) { return farthestOf(vertices, way); },
      [&](const Vec& way) { return cone.generators.empty() ? Vec::Zero() : farthestOf(cone.generators, way); });
}

ConstrainedMinNorm minNormOver(const Objective& objective, std::span<const Constraint> constraints, const Site& site) {
  const std::shared_ptr<Germ> germ = objective.germAt(site);
  const NormalCone cone = normalCone(constraints, site);
  if (cone.generators.empty() && !roundAndRegular(*germ)) {
    const Vec own = germ->clarke().minNorm;
    return {own, own, Vec::Zero()};
  }
  std::vector<Support> round;
  for (size_t at = 0; cone.curved && at < cone.active.size(); ++at)
    round.push_back(supportOf(constraints[cone.active[at]].function->germAt(site)));
  // The normal that leans farthest towards a direction. On a round cone, each support point improves on the last.
  const auto normals = [&](const Vec& way) {
    if (cone.generators.empty()) return Vec(Vec::Zero());
    Vec best = farthestOf(cone.generators, way);
    for (int pass = 0; pass < 8; ++pass) {
      for (const Support& support : round) {
        const Vec unit = support(way - best.dot(way) * best).stableNormalized();
        if (unit.dot(way) > best.dot(way)) best = unit;
      }
    }
    return best;
  };
  return minNormOfSum(supportOf(germ), normals);
}

}  // namespace crease
