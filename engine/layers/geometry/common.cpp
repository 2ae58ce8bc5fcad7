#include "engine/layers/geometry/common.h"

#include <algorithm>

#include "engine/formula/formula.h"
#include "engine/geometry/piece_text.h"
#include "engine/geometry/tracing.h"

namespace crease {
namespace {

std::string texOf(const Manifold& manifold, int node) {
  const std::string text = pieceText(manifold.formulas().graph, node, 4, 70);
  return text.empty() ? text : texBody(parseFormula(text));
}

std::optional<Site> nearestCritical(const LayerQuery& query) {
  const std::shared_ptr<const Critical> critical = criticalOf(query);
  std::vector<Site> sites;
  for (const CriticalPoint& point : critical->points) sites.push_back(point.site);
  for (const CriticalCurve& curve : critical->curves) {
    for (const Vec& point : curve.points)
      sites.push_back({point, 1e-13 * query.frame.box.size() + 1e-15 * point.cwiseAbs()});
  }
  const auto nearest =
      std::ranges::min_element(sites, {}, [&](const Site& site) { return (site.point - query.point).norm(); });
  return nearest == sites.end() ? std::nullopt : std::optional(*nearest);
}

LocalGeometry geometryAt(const LayerQuery& query, const Site& site) {
  return geometryAt(*arrangementOf(query), site, {query.frame.box.size()}, query.budget);
}

std::vector<Vec> curveOf(const LayerQuery& query, const LocalGeometry& geometry) {
  const Manifold& manifold = geometry.stratum;
  const Scale scale{query.frame.box.size()};
  const Box box = query.frame.box.grown(1e-12 * scale.sides);
  const Vec tangent = scale.relative(geometry.riemannian.tangents.front()).normalized();
  std::vector<Vec> curve = traceCurve(manifold.anchor(), tangent, 0.005, scale, [&](const Vec& guess) {
    const std::optional<Site> site = query.budget.spend(manifold.cost() / 4) ? manifold.settle(guess) : std::nullopt;
    const bool on = site && box.contains(site->point) && manifold.withinBorders(site->point);
    return on ? std::optional(site->point) : std::nullopt;
  });
  for (Vec& point : curve) point = lifted(query.objective, point);
  return curve;
}

/// The first equation on a grid in space, where the stratum's borders allow.
Field equationField(const LayerQuery& query, const Manifold& manifold) {
  const int count = query.quick ? 13 : 41;
  Field field{query.frame.box, {count, count, count}};
  query.budget.spend(query.quick ? probeOperations : field.size() * manifold.cost() / 20);
  for (int index = 0; index < field.size(); ++index)
    field.values.push_back(manifold.withinBorders(field.point(index)) ? manifold.residual(field.point(index))
                                                                      : undefined);
  return field;
}

}  // namespace

std::shared_ptr<const Arrangement> arrangementOf(const LayerQuery& query) {
  return query.shared("arrangement", [&] { return Arrangement(query.problem); });
}

std::shared_ptr<const Critical> criticalOf(const LayerQuery& query) {
  return query.shared("critical", [&] { return findCritical(query.problem, query.frame.box, query.budget); });
}

Setting manifoldOption() {
  return {
      "manifold-at",
      "auto",
      "Where M is taken. With auto: at the probe if that is on a kink, and otherwise at the nearest critical point.",
      {"auto", "probe", "critical"}};
}

LocalGeometry probeGeometry(const LayerQuery& query) { return geometryAt(query, Site::at(query.point)); }

LocalGeometry chosenGeometry(const LayerQuery& query) {
  const std::string& where = query.options.at("manifold-at");
  const std::shared_ptr<const Arrangement> arrangement = arrangementOf(query);
  const Site probe = Site::at(query.point);
  if (where == "probe" || (where == "auto" && arrangement->allows(probe) && !arrangement->seamsThrough(probe).empty()))
    return probeGeometry(query);
  return geometryAt(query, nearestCritical(query).value_or(probe));
}

std::vector<Mark> stratumMarks(const LayerQuery& query, const LocalGeometry& geometry, const std::string& id,
                               Role role) {
  const Manifold& manifold = geometry.stratum;
  if (geometry.dimension == query.dimension) return {};
  if (geometry.dimension == 0 || geometry.dimension < manifold.dimension())
    return {{id, inDomain, role, Dots{{lifted(query.objective, manifold.anchor())}, Glyph::Circle}, -1, Stroke::Bold}};
  // Between the dashes, the kink's own colour shows.
  const Stroke stroke = role == Role::Manifold ? Stroke::Solid : Stroke::Dashed;
  if (geometry.dimension == 1) return {{id, inDomain, role, Curves{{curveOf(query, geometry)}}, -1, stroke}};
  return graphMarks(id, role, equationField(query, manifold), 3, 0);
}

std::string valueTex(const Manifold& manifold) { return texOf(manifold, manifold.formulas().value); }

std::string equationsTex(const Manifold& manifold) {
  std::string tex;
  for (const int equation : manifold.formulas().equations) {
    const std::string side = texOf(manifold, equation);
    if (side.empty()) return {};
    tex += side + " = ";
  }
  return tex.empty() ? tex : tex + "0";
}

Facts formulaFacts(const Manifold& manifold) {
  const auto text = [&](int node) { return pieceText(manifold.formulas().graph, node, 15, 400); };
  std::string equations;
  for (const int equation : manifold.formulas().equations)
    equations += (equations.empty() ? "" : ", ") + (text(equation).empty() ? "..." : text(equation)) + " = 0";
  return {{"formula", text(manifold.formulas().value)}, {"equations", equations}};
}

}  // namespace crease
