#include "engine/geometry/roots.h"

#include <algorithm>

#include "engine/basics/text.h"

namespace crease {
namespace {

/// The roots that are reached from all around a point, the farthest first.
std::vector<Vec> neighbours(const Equations& equations, const Vec& centre, double step, Budget& budget) {
  const Scale& scale = equations.scale();
  std::vector<Vec> found;
  for (int index = 0; index < 2 * equations.dimension(); ++index) {
    const Vec offset = (index % 2 == 0 ? step : -step) * askew(index / 2, equations.dimension());
    const std::optional<Site> root = equations.nearest(centre + scale.absolute(offset), budget);
    if (root && scale.distance(root->point, centre) < 2 * step) found.push_back(root->point);
  }
  std::ranges::sort(found, std::greater(), [&](const Vec& point) { return scale.distance(point, centre); });
  return found;
}

/// Adds the directions in which a surface of roots goes on, beyond the first.
void widen(Root& root, const std::vector<Vec>& around, Budget& budget) {
  const Equations& equations = *root.equations;
  for (const Vec& point : around) {
    const Vec across = equations.scale().relative(point - root.site.point);
    const Vec rest = across - across.dot(root.tangents.front()) * root.tangents.front();
    if (rest.norm() < 0.35 * root.extent || !joined(equations, root.site.point, point, budget) ||
        !joined(equations, around.front(), point, budget))
      continue;
    root.tangents.push_back(rest.normalized());
    return;
  }
}

/// The step along the set of roots that makes the worst condition positive by `margin`. It is zero if all are.
std::optional<Vec> stepInside(const Root& root, const Site& site, double margin) {
  const Scale& scale = root.equations->scale();
  for (const Dual<Rounded>& condition : root.equations->conditionsAt(site)) {
    if (condition.value.value > 0) continue;
    const Vec gradient = scale.absolute({condition.slope[0].value, condition.slope[1].value, condition.slope[2].value});
    Vec along = Vec::Zero();
    for (const Vec& tangent : root.tangents) along += gradient.dot(tangent) * tangent;
    const double slope = along.stableNorm();
    // The whole set may lie on this border.
    const bool across = slope <= 0.3 * gradient.stableNorm() && !root.equations->trivial();
    if (condition.value.value == 0 && (across || slope == 0)) continue;
    const Vec step = (margin - condition.value.value / slope) * along / slope;
    return step.norm() < 2 * root.extent ? std::optional(scale.absolute(step)) : std::nullopt;
  }
  return Vec::Zero();
}

}  // namespace

bool joined(const Equations& equations, const Vec& a, const Vec& b, Budget& budget) {
  const Scale& scale = equations.scale();
  return std::ranges::all_of(std::array{0.29, 0.63}, [&](double share) {
    const Vec between = a + share * (b - a);
    // On a line there is nothing to solve for, and roots that are merely dense would pass.
    if (equations.dimension() == 1) return equations.holdAt({between, 8 * Rounded::unit * between.cwiseAbs()});
    const std::optional<Site> root = equations.nearest(between, budget);
    return root && scale.distance(root->point, between) < 0.11 * scale.distance(a, b);
  });
}

bool isSimple(const Equations& equations, const Site& site, Budget& budget) {
  const Box point{site.point, site.point};
  const Box around = point.grown(300 * site.radius + 1e-12 * equations.scale().sides);
  return equations.examine(around, budget, true) == Equations::Finding::AtMostOne;
}

Root surveyRoot(std::shared_ptr<const Equations> equations, const Site& site, double step, Budget& budget) {
  Root root{.equations = std::move(equations), .site = site};
  const Equations& system = *root.equations;
  if (system.trivial()) {
    for (int axis = 0; axis < system.dimension(); ++axis) root.tangents.emplace_back(Vec::Unit(axis));
    root.dimension = system.dimension();
    root.extent = step;
    return root;
  }
  root.simple = isSimple(system, site, budget);
  for (int round = 0; !root.simple && round < 8; ++round, step /= 6) {
    const std::vector<Vec> around = neighbours(system, site.point, step, budget);
    if (around.empty()) continue;
    const double spread = system.scale().distance(around.front(), site.point);
    const bool near = spread < 0.3 * step || system.dimension() == 1;
    if (spread > 1e-11 && !joined(system, site.point, around.front(), budget)) continue;
    root.extent = near ? spread : step;
    if (near) break;
    root.tangents.push_back(system.scale().relative(around.front() - site.point).normalized());
    if (system.dimension() == 3 && system.codimension() < 2) widen(root, around, budget);
    break;
  }
  root.dimension = static_cast<int>(root.tangents.size());
  return root;
}

std::optional<Site> enterStratum(const Root& root, Budget& budget) {
  // Only the borders that cross its cell are known, so a long way in may pass the far side of a thin stratum.
  const Box known = padded(root.cell);
  std::optional<Site> deepest;
  for (int round = 0; round < (deepest ? 3 : 9); ++round) {
    std::optional<Site> site = root.site;
    for (int push = 0; push < 6 && site; ++push) {
      const std::optional<Vec> step = stepInside(root, *site, std::ldexp(root.extent, -2 - 4 * round));
      if (!step && push == 0) return deepest;
      if (step && step->isZero(0)) {
        if (known.contains(site->point)) return site;
        if (!deepest) deepest = site;
        break;
      }
      site = step ? root.equations->nearest(site->point + *step, budget) : std::nullopt;
    }
  }
  return deepest;
}

void tidy(Root& root) {
  const Equations& equations = *root.equations;
  const Vec& sides = equations.scale().sides;
  const Vec leeway = root.site.radius + (root.simple ? 0 : 8 * root.extent + 1e-7) * sides;
  Site& site = root.site;
  // Near a cone's tip a wide radius would make any gradient pass for zero.
  if (!root.simple) site = equations.tight(site.point);
  // The coordinates are rounded together, or else one at a time.
  const auto shorten = [&](int first, int last) {
    for (int digits = 0;
         digits <= 12 && (digits <= 2 || std::pow(10, -digits) > 30 * equations.scale().relative(leeway).norm());
         ++digits) {
      Site plain = site;
      for (int axis = first; axis <= last; ++axis) {
        plain.point[axis] = roundToPlace(site.point[axis], static_cast<int>(std::log10(sides[axis])) - digits) + 0.0;
        plain.radius[axis] = 2 * Rounded::unit * std::abs(plain.point[axis]);
      }
      if (((plain.point - site.point).array().abs() > leeway.array()).any() || !equations.holdAt(plain)) continue;
      site = plain;
      return true;
    }
    return false;
  };
  root.exact = shorten(0, equations.dimension() - 1);
  for (int axis = 0; axis < equations.dimension() && !root.exact; ++axis) shorten(axis, axis);
}

}  // namespace crease
