#include "engine/calculus/proximal.h"
#include "engine/basics/text.h"
#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"

namespace crease {
namespace {

/// Rings of the paraboloid f_λ(x) − |u − x|² / 2λ, which lies below the graph and touches it at the proximal points.
Curves paraboloid(const Vec& centre, double top, double lambda, double reach) {
  Curves rings;
  for (int ring = 1; ring <= 5; ++ring) {
    const double radius = reach * ring / 4;
    rings.lines.push_back(circle(Vec(centre.x(), centre.y(), top - square(radius) / (2 * lambda)), radius));
  }
  return rings;
}

std::vector<Mark> marks(const LayerQuery& query) {
  const Proximal prox = proximalMap(query.objective, query.point, query.scales.at("lambda"), query.budget);
  if (prox.unbounded)
    return {
        {"envelope caption", inGradientSpace, Role::Envelope, Caption{"f_{λ} = -∞", "so there is no proximal point"}}};
  Dots points;
  for (const Vec& point : prox.points) points.points.push_back(lifted(query.objective, point));
  const Vec& nearest = points.points.front();
  const std::string count = prox.points.size() == 1 ? "at the proximal point p" : "at several proximal points";
  std::vector<Mark> marks{
      {"paraboloid", onGraph, Role::Envelope,
       paraboloid(query.point, prox.value, query.scales.at("lambda"), (nearest - query.point).head<2>().norm())},
      {"prox", onMap | onGraph, Role::Envelope, points},
      {"prox label", onMap | onGraph, Role::Envelope, Label{nearest, "p"}},
      {"envelope caption", inGradientSpace, Role::Envelope,
       Caption{"f_{λ} = " + roundedText(prox.value, 4), count + (prox.certified ? "" : " (not certified)")}}};
  if (prox.gradient) {
    marks.push_back({"envelope gradient", inGradientSpace, Role::Envelope, Dots{{*prox.gradient}}});
    marks.push_back({"envelope label", inGradientSpace, Role::Envelope, Label{*prox.gradient, "∇f_{λ}"}});
  }
  return marks;
}

}  // namespace

OptionalLayer proximalLayer() {
  return {"prox",         "Proximal point",     "Where a paraboloid of width λ touches the graph from below.",
          Role::Envelope, {{usesProbe, marks}}, {"lambda"}};
}

}  // namespace crease
