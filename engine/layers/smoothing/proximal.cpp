#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/text.h"
#include "engine/calculus/convexity.h"
#include "engine/calculus/envelope.h"
#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"
#include "engine/layers/smoothing/smoothing.h"

namespace crease {
namespace {

using namespace smoothing;

/// The paraboloid f_λ(x) − |u − x|² / 2λ lies below the graph and touches it at the proximal points. Its level set
/// through one of them is a sphere around x, which touches a level set of f.
std::vector<Mark> paraboloid(const LayerQuery& query, const Proximal& prox, double lambda) {
  double reach = 0;
  for (const Vec& point : prox.points) reach = std::max(reach, (point - query.point).norm());
  if (query.dimension == 3) return outlineMarks(query, "paraboloid", Role::Envelope, reach);
  const double visible = std::sqrt(0.4 * lambda * (query.frame.heights.hi - query.frame.heights.lo));
  const double radius = std::max(1.25 * reach, std::min(visible, largest(query.frame.box.size()) / 3));
  std::vector<Mark> marks = capMarks("paraboloid", Role::Envelope,
                                     {query.point, prox.value, Vec::Zero(), 1 / lambda, radius}, query.dimension);
  const Vec tip = atHeight(query.point, prox.value, query.dimension);
  marks.push_back({"paraboloid tip", onGraph, Role::Envelope, Dots{{tip}, Glyph::Circle}});
  if (const Vec probe = lifted(query.objective, query.point); probe.allFinite())
    marks.push_back({"paraboloid drop", onGraph, Role::Envelope, Curves{{{probe, tip}}}, -1, Stroke::Dashed});
  return marks;
}

/// ∇f_λ(x) is a subgradient at the proximal point p.
std::vector<Mark> gradientMarks(const LayerQuery& query, const Proximal& prox, double lambda) {
  std::vector<Mark> marks;
  Dots slopes{{}, Glyph::Diamond};
  for (const Vec& point : prox.points) slopes.points.push_back(prox.gradient.value_or((query.point - point) / lambda));
  std::string name = prox.gradient ? "∇f_{λ}" : "(x - p)/λ";
  if (prox.gradient && query.problem.constraints.empty()) {
    try {
      const Vec& point = prox.points.front();
      const Vec blur = lowered(Vec::Constant(1e-13 * std::max(largest(point), largest(query.point))), query.dimension);
      const Subdifferential set = query.objective.germAt({point, blur})->clarke();
      if (set.vertices.size() > 1) {
        marks.push_back(
            {"prox set", inGradientSpace, Role::Envelope, ConvexSet{set.vertices, set.curved}, -1, Stroke::Dashed});
      }
      name += set.vertices.size() > 1 ? " ∈ ∂f(p)" : " = ∇f(p)";
    } catch (const DomainError&) {
      name = "∇f_{λ}";  // At a cusp or an edge of the domain there is no Clarke set.
    }
  }
  marks.push_back({"envelope label", inGradientSpace, Role::Envelope, Label{slopes.points.back(), name}});
  marks.push_back({"envelope gradient", inGradientSpace, Role::Envelope, std::move(slopes)});
  return marks;
}

/// What has become of the promise that there is just one proximal point.
std::vector<Mark> thresholdCaption(const LayerQuery& query, const Proximal& prox, double lambda) {
  const auto convexity = convexityOf(query);
  const bool past = convexity->weaklyConvex() && lambda * convexity->rho >= 1 - 1e-9;
  const std::string outcome = prox.unbounded  ? "f falls faster than the paraboloid"
                              : prox.gradient ? "one proximal point is no longer promised"
                                              : "the proximal point has split, and the envelope has a ridge here";
  if (past) {
    return {
        caption("prox threshold", Role::Warning, "λ ≥ 1/ρ = " + roundedText(1 / convexity->rho, 3), "so " + outcome)};
  }
  if (convexity->weaklyConvex() || prox.gradient) return {};
  return {caption("prox threshold", Role::Warning, "f", "is not weakly convex, and " + outcome)};
}

std::vector<Mark> marks(const LayerQuery& query) {
  const double lambda = query.scales.at("lambda");
  const Proximal prox = proximalOf(query.problem, query.point, lambda, query.budget);
  std::vector<Mark> marks;
  if (prox.unbounded) {
    marks.push_back(caption("envelope caption", Role::Envelope, "f_{λ}(x) = -∞", "so there is no proximal point"));
  } else {
    marks = paraboloid(query, prox, lambda);
    const Vec probe = lifted(query.objective, query.point);
    Dots points;
    for (const Vec& point : prox.points) {
      const double height = prox.value - (point - query.point).squaredNorm() / (2 * lambda);
      points.points.push_back(atHeight(point, height, query.dimension));
      if (prox.points.size() > 8 || point == query.point || !probe.allFinite() || query.dimension == 1) continue;
      marks.push_back({fmt::format("prox move {}", points.points.size()),
                       query.dimension == 3 ? inDomain : unsigned{onMap}, Role::Envelope,
                       Arrow{probe, points.points.back()}});
    }
    marks.push_back({"prox label", inDomain, Role::Envelope, Label{points.points.back(), "p"}});
    marks.push_back({"prox", inDomain, Role::Envelope, std::move(points)});
    append(marks, gradientMarks(query, prox, lambda));
    const size_t count = prox.points.size();
    const std::string where =
        count == 1 ? "the proximal point p" : (count <= 8 ? std::to_string(count) : "many") + " proximal points";
    marks.push_back(caption("envelope caption", Role::Envelope, "f_{λ}(x) = " + roundedText(prox.value, 4),
                            "is attained at " + where + (prox.certified ? "" : " (not certified)")));
  }
  append(marks, thresholdCaption(query, prox, lambda));
  return marks;
}

}  // namespace

OptionalLayer proximalLayer() {
  return {"prox",
          "Proximal point",
          "Where a paraboloid of width λ touches the graph from below.",
          Role::Envelope,
          {{usesProbe | usesSlice, marks}},
          {"lambda"}};
}

}  // namespace crease
