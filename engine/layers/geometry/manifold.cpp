#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/text.h"
#include "engine/layers/geometry/common.h"

namespace crease {
namespace {

std::string obstacleText(const LocalGeometry& geometry, int dimension) {
  const Vec weakest = (geometry.weakest.array().abs() < 1e-9).select(0, geometry.weakest);
  const std::string direction =
      dimension == 1 ? (weakest.x() < 0 ? "to the left" : "to the right") : "along " + pointTex(weakest, dimension, 2);
  switch (geometry.obstacle) {
    case Obstacle::Level: return "f has slope 0 " + direction + ", so it is not sharp";
    case Obstacle::Crossed: return "f falls " + direction + ", so the flow crosses";
    case Obstacle::Ridge: return "f falls away in every normal direction";
    case Obstacle::Rough: return "the curvature of f is not continuous";
    case Obstacle::Tangled: return "the kinks here form no smooth manifold";
    default: return "";
  }
}

/// A short piece of each axis of a space through the anchor, laid on the graph: f makes a U along the tangents, and a V
/// along the normals.
void addSpace(const LayerQuery& query, const Vec& anchor, const std::vector<Vec>& axes, Role role,
              const std::string& name, std::vector<Mark>& marks) {
  Curves lines;
  for (const Vec& axis : axes) {
    const Vec half = 0.16 * axis / Scale{query.frame.box.size()}.relative(axis).norm();
    lines.lines.push_back(draped(query.objective, anchor - half, anchor + half));
  }
  if (axes.empty()) return;
  marks.push_back({name + " label", query.dimension == 2 ? unsigned{onMap} : unsigned{onGraph}, role,
                   Label{lines.lines.front().back(), name}});
  marks.push_back({name, inDomain, role, std::move(lines)});
}

Mark curvatureCaption(const Riemannian& shape, int dimension) {
  std::vector<double> values;
  values.reserve(shape.curvatures.size());
  for (const Curvature& part : shape.curvatures) values.push_back(part.value);
  std::string tex = "∇_{M}f = " + (shape.gradient.isZero(0) ? "0" : pointTex(shape.gradient, dimension));
  if (values.empty()) return caption("curvature", Role::Tangent, tex, "");
  tex += values.size() == 1 ? ",\\ \\ ∇^{2}_{M}f = " + roundedText(values[0], 3)
                            : ",\\ \\ λ(∇^{2}_{M}f) = " + pointText(values, 3);
  const std::string verdict = values[0] > 0 ? "so a minimum" : values[0] == 0 ? "so degenerate" : "so f curves down";
  return caption("curvature", Role::Tangent, tex, shape.gradient.isZero(0) ? verdict : "");
}

std::vector<Mark> marks(const LayerQuery& query) {
  const LocalGeometry geometry = chosenGeometry(query);
  const Vec& anchor = geometry.stratum.anchor();
  const std::string place = pointTex(anchor, query.dimension);
  if (!geometry.active()) {
    return {{"manifold", inDomain, Role::Warning, Dots{{lifted(query.objective, anchor)}, Glyph::Circle}},
            caption("manifold caption", Role::Warning, "",
                    fmt::format("No active manifold at {}: {}", place, obstacleText(geometry, query.dimension)))};
  }
  const Riemannian& shape = geometry.riemannian;
  if (geometry.dimension == query.dimension)
    return {caption("manifold caption", Role::Manifold, "M", "is open: f is smooth around " + place),
            curvatureCaption(shape, query.dimension)};

  std::vector<Mark> marks = stratumMarks(query, geometry, "manifold", Role::Manifold);
  if (const auto* curves =
          marks.empty() || geometry.dimension != 1 ? nullptr : std::get_if<Curves>(&marks.front().shape)) {
    const Vec at = curves->lines.front()[curves->lines.front().size() / 8];
    marks.push_back({"manifold label", inDomain, Role::Manifold, Label{at, "M"}});
  }
  addSpace(query, anchor, shape.normals, Role::Normal, "N", marks);
  addSpace(query, anchor, shape.tangents, Role::Tangent, "T", marks);
  const std::string equations = geometry.dimension == 0 ? "" : equationsTex(geometry.stratum);
  const std::string sharpness =
      geometry.sharpness < infinity ? ", with sharpness " + roundedText(geometry.sharpness, 3) : "";
  marks.push_back(caption("manifold caption", Role::Manifold, equations.empty() ? "M" : "M:\\ " + equations,
                          (geometry.dimension == 0 ? "is the point " : "is active at ") + place + sharpness));
  if (geometry.dimension == 0) return marks;
  marks.push_back(curvatureCaption(shape, query.dimension));
  // Gradient space is the probe's.
  if ((anchor - query.point).isZero(0)) {
    marks.push_back({"riemannian gradient", inGradientSpace, Role::Tangent, Dots{{shape.gradient}, Glyph::Circle}});
    marks.push_back({"riemannian label", inGradientSpace, Role::Tangent, Label{shape.gradient, "∇_{M}f"}});
  }
  return marks;
}

Facts facts(const LayerQuery& query) {
  const LocalGeometry geometry = chosenGeometry(query);
  Facts facts{{"point", geometry.stratum.anchor()}, {"active", geometry.active()}};
  if (!geometry.active()) {
    facts.push_back({"reason", obstacleText(geometry, query.dimension)});
    return {{"manifold", std::move(facts)}};
  }
  const Riemannian& shape = geometry.riemannian;
  std::vector<Vec> rows(query.dimension);
  for (int axis = 0; axis < query.dimension; ++axis) rows[axis] = shape.hessian.row(axis);
  std::vector<double> eigenvalues(shape.curvatures.size());
  std::ranges::transform(shape.curvatures, eigenvalues.begin(), &Curvature::value);
  facts.push_back({"dimension", static_cast<double>(geometry.dimension)});
  std::ranges::copy(formulaFacts(geometry.stratum), std::back_inserter(facts));
  facts.push_back(geometry.sharpness < infinity ? Fact{"sharpness", geometry.sharpness} : Fact{"sharpness"});
  facts.insert(facts.end(), {{"tangents", shape.tangents},
                             {"normals", shape.normals},
                             {"gradient", shape.gradient},
                             {"hessian", rows},
                             {"eigenvalues", eigenvalues}});
  if (const std::optional<Vec> foot = geometry.stratum.nearest(query.point))
    facts.insert(facts.end(), {{"projection", *foot}, {"distance", geometry.stratum.distance(query.point)}});
  return {{"manifold", std::move(facts)}};
}

}  // namespace

OptionalLayer manifoldLayer() {
  return {
      .name = "manifold",
      .title = "Active manifold",
      .meaning = "The manifold M along which f is smooth and across which it is sharp, with its tangents and normals.",
      .role = Role::Manifold,
      .parts = {{usesProbe, marks}},
      .options = {manifoldOption()},
      .facts = facts};
}

}  // namespace crease
