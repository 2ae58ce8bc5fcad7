#include "engine/geometry/kinds.h"

#include <algorithm>

#include "engine/calculus/formula_objective.h"
#include "engine/convex/directions.h"
#include "engine/geometry/local_geometry.h"
#include "engine/geometry/root_search.h"

namespace crease {
namespace {

constexpr double sphereOperations = 1e8;

/// How values around a point compare with its own.
struct Sides {
  bool above = false;
  bool below = false;
  bool level = false;
};

Problem onSphere(Problem problem, const Vec& centre, const Vec& radii) {
  auto graph = std::make_shared<Graph>(*problem.graph);
  int sum = graph->constant(-1);
  for (int axis = 0; axis < problem.dimension; ++axis) {
    const int offset = graph->binary(Op::Subtract, graph->input(axis), graph->constant(Rounded(centre[axis])));
    const int share = graph->binary(Op::Multiply, offset, graph->constant(Rounded(1 / radii[axis])));
    sum = graph->binary(Op::Add, sum, graph->unary(Op::Square, share));
  }
  problem.constraints.push_back({{compile(*graph, sum, problem.dimension), sum}, true});
  problem.graph = std::move(graph);
  return problem;
}

Sides sidesOnSphere(const Arrangement& arrangement, const Site& site, const Vec& radii, Budget& budget) {
  const Rounded own = arrangement.valueAt(site);
  Sides sides;
  const auto compare = [&](const Site& other) {
    const double rise = arrangement.allows(other) ? (arrangement.valueAt(other) - own).value : undefined;
    sides = {sides.above || rise > 0, sides.below || rise < 0, sides.level || rise == 0};
  };
  for (const Vec& direction : spreadDirections(arrangement.dimension() == 3 ? 40 : 13, arrangement.dimension()))
    compare(Site::at(site.point + direction.cwiseProduct(radii)));
  budget.spend(200 * arrangement.objective().cost());
  if (sides.above && sides.below) return sides;

  Budget limit(sphereOperations);
  const Box around = Box{site.point, site.point}.grown(1.1 * radii);
  const Roots roots = findRoots(Arrangement(onSphere(arrangement.problem(), site.point, radii)), around, 3, limit);
  budget.spend(100 * roots.boxes * arrangement.objective().cost());
  for (const Root& root : roots.found) {
    if (Scale{radii}.distance(root.site.point, site.point) < 1.5) compare(root.site);
  }
  return sides;
}

}  // namespace

CriticalKind kindOf(const Arrangement& arrangement, const Site& site, const Scale& scale, double blur, double room,
                    Budget& budget) {
  const LocalGeometry geometry = geometryAt(arrangement, site, {room * scale.sides}, budget);
  const std::vector<Curvature> curvatures =
      blur > 0 ? geometry.stratum.riemannian({site.point, site.radius + blur * scale.sides}).curvatures
               : geometry.riemannian.curvatures;
  const auto rising = std::ranges::count_if(curvatures, [](const Curvature& part) { return part.value > 0; });
  const auto falling = std::ranges::count_if(curvatures, [](const Curvature& part) { return part.value < 0; });
  const CriticalKind saddle =
      geometry.stratum.codimension() == 0 ? CriticalKind::StrictSaddle : CriticalKind::ActiveStrictSaddle;
  if (geometry.active()) {
    if (rising == geometry.dimension) return CriticalKind::Minimum;
    if (falling > 0 && (rising > 0 || geometry.sharpness < infinity)) return saddle;
    if (falling == geometry.dimension) return CriticalKind::Maximum;
  }

  // The sphere grows until the differences stand out from rounding.
  Sides sides{.level = true};
  for (int round = 0; round < 5 && sides.level && !(sides.above && sides.below); ++round) {
    const double radius = std::max(2e-4 * std::pow(7, round) * room, std::min(20 * blur, room / 2));
    sides = sidesOnSphere(arrangement, site, radius * scale.sides, budget);
  }
  // A wedge of descent may be too thin for the search of the sphere.
  if (!sides.below && (blur > 0 || geometry.sharpness >= 0)) return CriticalKind::Minimum;
  if (!sides.above) return CriticalKind::Maximum;
  return geometry.active() && falling > 0 ? saddle : CriticalKind::Other;
}

}  // namespace crease
