#include "engine/calculus/nearest.h"
#include "engine/convex/hull.h"
#include "engine/layers/drawing.h"
#include "engine/layers/flow/feasible_set.h"
#include "engine/layers/optional_layers.h"

namespace crease {
namespace {

constexpr size_t mostArrows = 8;

/// The hull of `base` + the cone, which goes on for ever and is cut off at `reach`.
Mark coneMark(const std::string& id, Role role, const std::vector<Vec>& base, const NormalCone& cone, double reach,
              int dimension) {
  std::vector<Vec> points = base;
  for (const Vec& vertex : base) {
    for (const Vec& generator : cone.generators) points.emplace_back(vertex + reach * generator);
  }
  points = convexHull(points, 1e-9 * reach, cone.curved);
  if (points.size() < 3) return {id, inGradientSpace, role, Curves{{points}}};
  if (dimension == 2) return {id, inGradientSpace, role, Region{{points}}};
  return {id, inGradientSpace, role, ConvexSet{points, true}};
}

/// Evenly spaced ones of many points.
std::vector<Vec> someOf(const std::vector<Vec>& points, size_t most) {
  std::vector<Vec> some;
  for (size_t at = 0; at < points.size(); at += 1 + points.size() / (most + 1)) some.push_back(points[at]);
  return some;
}

void addCones(const LayerQuery& query, const Site& site, NormalCone cone, const std::string& at,
              std::vector<Mark>& marks) {
  const std::vector<Vec> set = someOf(query.objective.germAt(site)->clarke().vertices, 200);
  const ConstrainedMinNorm least = minNormOver(query.objective, query.problem.constraints, site);
  const double reach = std::max(0.8 * query.frame.slope, 1.8 * least.normal.norm());
  cone.generators = someOf(cone.generators, 100);
  marks.push_back(coneMark("set plus cone", Role::Clarke, set, cone, reach, query.dimension));
  if (std::holds_alternative<Curves>(marks.back().shape)) marks.back().stroke = Stroke::Dashed;
  marks.push_back(coneMark("normal cone", Role::Feasible, {Vec::Zero()}, cone, reach, query.dimension));
  for (const Vec& generator : someOf(cone.generators, mostArrows)) {
    marks.push_back({"normal", inGradientSpace, Role::Feasible, Arrow{Vec::Zero(), reach * generator}});
    const Vec tip = site.point + 0.12 * largest(query.frame.box.size()) * generator;
    const double height = query.objective.value(site.point);
    marks.push_back({"normal at the point", inDomain, Role::Feasible,
                     Arrow{atHeight(site.point, height, query.dimension), atHeight(tip, height, query.dimension)}});
  }
  const Vec outward = reach * cone.generators.front();
  marks.push_back({"normal cone label", inGradientSpace, Role::Feasible, Label{outward, "N_{X}" + at}});
  marks.push_back(
      {"sum label", inGradientSpace, Role::Clarke, Label{centroid(set) + outward, "∂f" + at + " + N_{X}" + at}});
  marks.push_back({"shortest over X", inGradientSpace, Role::Feasible, Dots{{least.point}, Glyph::Diamond}});
  const std::string sum = "∂f" + at + " + N_{X}" + at;
  marks.push_back(least.point.isZero(0)
                      ? caption("feasible caption", Role::Feasible, "0 ∈ " + sum, "so it is stationary over X")
                      : caption("feasible caption", Role::Feasible,
                                pointTex(least.point, query.dimension) + " ∈ " + sum, "has the minimum norm"));
}

/// A probe outside X has no normal cone, so that of its nearest point q is shown.
std::vector<Mark> probeMarks(const LayerQuery& query) {
  const Vec nearest = nearestFeasible(query.problem, query.point, query.budget);
  std::vector<Mark> marks;
  const bool outside = nearest != query.point;
  if (outside) {
    const Vec drawn = lifted(query.objective, nearest);
    marks = {
        {"to X", inDomain, Role::Feasible, Curves{{draped(query.objective, query.point, nearest)}}, -1, Stroke::Dashed},
        {"nearest in X", inDomain, Role::Feasible, Dots{{drawn}}},
        {"nearest label", inDomain, Role::Feasible, Label{drawn, "q"}},
        caption("infeasible caption", Role::Feasible, "q = " + pointTex(nearest, query.dimension),
                "is the nearest feasible point")};
  }
  const Site site = computedSite(nearest);
  const NormalCone cone = normalCone(query.problem.constraints, site);
  if (!cone.generators.empty()) addCones(query, site, cone, outside ? "(q)" : "", marks);
  if (!cone.qualified)
    marks.push_back(
        caption("unqualified", Role::Warning, "", "A tight constraint has no slope here, so normals may be missing."));
  return marks;
}

Facts facts(const LayerQuery& query) {
  const std::vector<Constraint>& constraints = query.problem.constraints;
  const Site site = computedSite(requireFeasible(query.problem, query.point, "point").point);
  const NormalCone cone = normalCone(constraints, site);
  const ConstrainedMinNorm least = minNormOver(query.objective, constraints, site);
  std::vector<Facts> list;
  list.reserve(constraints.size());
  for (int at = 0; at < std::ssize(constraints); ++at) {
    list.push_back({{"constraint", constraints[at].text},
                    {"excess", excessOf(constraints[at], site)},
                    {"active", std::ranges::count(cone.active, at) > 0}});
  }
  return {{"feasible",
           Facts{{"constraints", std::move(list)},
                 {"normal_cone",
                  Facts{{"generators", cone.generators}, {"curved", cone.curved}, {"qualified", cone.qualified}}},
                 {"min_norm", least.point},
                 {"stationary", least.point.isZero(0)}}}};
}

}  // namespace

OptionalLayer feasibleLayer() {
  return {.name = "feasible",
          .title = "Feasible set",
          .meaning = "The set X, its normal cone at the probe, and the sum of that cone and ∂f.",
          .role = Role::Feasible,
          .parts = {{usesSlice, feasibleSetMarks}, {0, feasibleSurfaceMarks}, {usesProbe, probeMarks}},
          .facts = facts,
          .automatic = [](const Problem& problem) { return !problem.constraints.empty() && problem.graph != nullptr; }};
}

}  // namespace crease
