#include "engine/calculus/convexity.h"

#include <Eigen/Geometry>

#include "engine/basics/text.h"
#include "engine/calculus/formula_objective.h"
#include "engine/convex/min_norm.h"
#include "engine/formula/graph.h"
#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"
#include "engine/layers/smoothing/smoothing.h"

namespace crease {

std::shared_ptr<const Convexity> smoothing::convexityOf(const LayerQuery& query) {
  return query.shared("convexity", [&] {
    Convexity convexity = convexityOn(query.problem, query.frame.box, query.budget);
    if (!convexity.complete) askForMore(query);
    return convexity;
  });
}

namespace {

using namespace smoothing;

constexpr const char* choice = "subgradient";

/// "ρ = 2" if the bound agrees to the digits shown, and otherwise what is known.
std::string estimateTex(const std::string& name, double attained, std::optional<double> bound) {
  const std::string least = roundedText(attained, 3);
  if (!bound) return name + " ≥ " + least;
  if (*bound <= 1.02 * attained) return name + (*bound <= 1.001 * attained ? " = " : " ≈ ") + least;
  return least + " ≤ " + name + " ≤ " + roundedText(*bound, 3);
}

Mark verdict(const Convexity& found) {
  const std::string smooth = found.smooth ? "smooth and " : "";
  const std::string doubt = !found.complete ? " (search cut short)" : found.rhoBound ? "" : " (from samples)";
  const std::string slope = estimateTex("L", found.lipschitz, found.lipschitzBound);
  const auto say = [](const std::string& tex, const std::string& text) {
    return caption("convexity caption", Role::Minorant, tex, text);
  };
  switch (found.standing) {
    case Standing::Convex: return say("ρ = 0,\\ " + slope, "f is " + smooth + "convex on the box" + doubt);
    case Standing::WeaklyConvex:
      return say(estimateTex("ρ", found.rho, found.rhoBound) + ",\\ " + slope,
                 "f is " + smooth + "weakly convex on the box, not convex" + doubt);
    case Standing::Regular:
      return say("ρ = ∞,\\ " + slope, "f is " + smooth + "regular, but curves down without bound" + doubt);
    case Standing::Lipschitz: return say("ρ = ∞,\\ " + slope, "f is merely Lipschitz: a concave kink is not regular");
    default: return say("", "f is not Lipschitz on the box. " + found.fault);
  }
}

std::vector<Mark> standingMarks(const LayerQuery& query) {
  const auto found = convexityOf(query);
  std::vector<Mark> marks{verdict(*found)};
  const auto point = [&](const Vec& at, Role role, const std::string& name) {
    marks.push_back({"convexity witness", inDomain, role, Dots{{lifted(query.objective, at)}, Glyph::Cross}});
    marks.push_back({"convexity witness label", inDomain, role, Label{lifted(query.objective, at), name}});
  };
  // The graph along a line through the witness, where it bends down.
  const auto section = [&](const Vec& at, const Vec& direction, Role role) {
    const Box& box = query.frame.box;
    const Vec reach = direction / (12 * (box.size().array() > 0).select(direction.cwiseQuotient(box.size()), 0).norm());
    marks.push_back({"convexity section", inDomain, role, Curves{{draped(query.objective, at - reach, at + reach)}}});
  };
  if (found->kink) {
    section(found->kink->point, found->kink->before - found->kink->after, Role::Warning);
    point(found->kink->point, Role::Warning, "\\text{concave kink}");
  } else if (found->standing == Standing::Regular) {
    point(found->rhoPoint, Role::Warning, "\\text{unbounded curvature}");
  }
  return marks;
}

/// The point of the Clarke set that is nearest to the one that was asked for.
Vec pickedFrom(const Subdifferential& set, const LayerQuery& query) {
  const std::string& typed = query.options.at(choice);
  if (typed.empty()) return centroid(set.vertices);
  const Vec wanted = lowered(toVec(parsePoint(typed, choice)), query.dimension);
  std::vector<Vec> offsets = set.vertices;
  for (Vec& offset : offsets) offset -= wanted;
  const MinNorm nearest = minNorm(offsets);
  return set.vertices.size() == 1 ? set.vertices.front() : Vec(wanted + nearest.point);
}

/// The plane that supports the under-estimator at the probe, and its normal (v, −1).
std::vector<Mark> supportMarks(const LayerQuery& query, double value, const Vec& slope) {
  const double reach = query.frame.box.size().head(query.dimension).minCoeff() / 7;
  const Vec foot = atHeight(query.point, value, query.dimension);
  if (query.dimension == 3) {
    if (slope.isZero(0)) return {};
    const Vec normal = slope.normalized();
    const Vec across = normal.unitOrthogonal() * reach;
    const Vec other = normal.cross(across);
    return {{"support", onGraph, Role::Tangent,
             ConvexSet{{foot + across, foot + other, foot - across, foot - other}, true}},
            {"support normal", onGraph, Role::Normal, Arrow{foot, foot + reach * normal}}};
  }
  const auto over = [&](double x, double y) -> Vec { return foot + reach * Vec(x, y, slope.dot(Vec(x, y, 0))); };
  const Shape plane = query.dimension == 1 ? Shape(Curves{{{over(-1.5, 0), over(1.5, 0)}}})
                                           : ConvexSet{{over(-1, -1), over(1, -1), over(1, 1), over(-1, 1)}, true};
  const Vec normal(slope.x(), slope.y(), -1);
  const double fall = (query.frame.heights.hi - query.frame.heights.lo) / 5;
  const Vec tip = foot + std::min(fall, 1.3 * reach / slope.norm()) * normal;
  return {{"support", onGraph, Role::Tangent, plane},
          {"support normal", onGraph, Role::Normal, Arrow{foot, tip}},
          {"support label", onGraph, Role::Normal, Label{tip, "(v, -1)"}}};
}

std::vector<Mark> minorantMarks(const LayerQuery& query) {
  const auto found = convexityOf(query);
  if (!found->weaklyConvex() || !query.frame.box.contains(query.point)) return {};
  const std::unique_ptr<Germ> germ = query.objective.germAt(Site::at(query.point));
  const Vec slope = pickedFrom(germ->clarke(), query);
  const auto pick = [dimension = query.dimension](const Vec& to) {
    return Edit{Edit::Target::Option, choice, pointText(coordinatesOf(to, dimension), 4)};
  };
  Graph graph;
  int sum = graph.constant(germ->value());
  for (int axis = 0; axis < query.dimension; ++axis) {
    const int offset = graph.binary(Op::Subtract, graph.input(axis), graph.constant(query.point[axis]));
    const int bend = graph.binary(Op::Multiply, graph.constant(found->rho / 2), offset);
    const int rate = graph.binary(Op::Subtract, graph.constant(slope[axis]), bend);
    sum = graph.binary(Op::Add, sum, graph.binary(Op::Multiply, rate, offset));
  }
  std::vector<Mark> marks =
      graphMarks(query, "minorant", Role::Minorant, compile(graph, sum, query.dimension), query.frame.box);
  append(marks, supportMarks(query, germ->value(), slope));
  marks.push_back({"subgradient", inGradientSpace, Role::Minorant, Handle{slope, pick}});
  marks.push_back({"subgradient label", inGradientSpace, Role::Minorant, Label{slope, "v"}});
  marks.push_back(caption("minorant caption", Role::Minorant,
                          "f(u) ≥ f(x) + ⟨v, u - x⟩ - ρ‖u - x‖^{2}/2,\\ v = " + pointTex(slope, query.dimension), ""));
  return marks;
}

Facts facts(const LayerQuery& query) {
  const auto found = convexityOf(query);
  Facts facts{{"class", nameOf(found->standing)}};
  const auto bound = [&](const std::string& name, std::optional<double> value) {
    facts.push_back(value ? Fact{name, *value} : Fact{name, {}});
  };
  if (found->standing == Standing::NotLipschitz) return {{"convexity", Facts{facts.front(), {"fault", found->fault}}}};
  facts.push_back({"smooth", found->smooth});
  bound("rho", found->weaklyConvex() ? std::optional(found->rho) : std::nullopt);
  bound("rho_bound", found->rhoBound);
  if (const auto& kink = found->kink) {
    facts.push_back({"concave_kink", Facts{{"point", kink->point},
                                           {"direction", kink->direction},
                                           {"gradients", std::vector{kink->before, kink->after}}}});
  } else if (found->rho > 0) {
    facts.push_back({"rho_witness", Facts{{"point", found->rhoPoint}, {"direction", found->rhoDirection}}});
  }
  facts.push_back({"lipschitz", found->lipschitz});
  bound("lipschitz_bound", found->lipschitzBound);
  facts.push_back({"lipschitz_point", found->lipschitzPoint});
  facts.push_back({"complete", found->complete});
  return {{"convexity", facts}};
}

}  // namespace

OptionalLayer convexityLayer() {
  return {.name = "convexity",
          .title = "Weak convexity",
          .meaning = "How far f is from convex, and the quadratic that a subgradient puts under its graph.",
          .role = Role::Minorant,
          .parts = {{0, standingMarks}, {usesProbe, minorantMarks}},
          .options = {{choice, "", "The slope v of the under-estimator. The nearest subgradient is used."}},
          .facts = facts};
}

}  // namespace crease
