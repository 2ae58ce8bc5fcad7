#include <fmt/format.h>

#include "engine/basics/text.h"
#include "engine/calculus/rules/nearby.h"
#include "engine/layers/rules/telling.h"

namespace crease {

Facts verdictFacts(const LayerQuery& query);

namespace {

/// One line of the list: the notion, yes or no, and why.
Mark line(const std::string& name, const Verdict& verdict, const std::string& reason, bool ignoresX = false) {
  const std::string remarks = std::string(verdict.proved ? "" : " (not proved)") + (ignoresX ? " (ignores X)" : "");
  return caption("verdict " + name, verdict.holds ? Role::Witness : Role::Warning,
                 fmt::format("\\text{{{}: {}}}\\quad {}", name, verdict.holds ? "yes" : "no", reason),
                 remarks.empty() ? remarks : remarks.substr(1));
}

std::string against(const std::string& quantity, double value, bool within) {
  return fmt::format("{} = {} {} ε", quantity, roundedText(value, 3), within ? "≤" : ">");
}

/// Spokes from a point of gradient space to the gradients that it is a combination of, each with its weight.
std::vector<Mark> weightMarks(const std::string& id, const MinNorm& combination) {
  std::vector<Mark> marks{{id + " gradients", inGradientSpace, Role::Witness, Dots{combination.corners}}};
  for (size_t at = 0; at < combination.corners.size() && combination.corners.size() > 1; ++at) {
    const Vec& corner = combination.corners[at];
    const std::string name = fmt::format("{} {}", id, at);
    marks.push_back(
        {name + " spoke", inGradientSpace, Role::Witness, Curves{{{combination.point, corner}}}, -1, Stroke::Dashed});
    marks.push_back(
        {name + " weight", inGradientSpace, Role::Witness, Label{corner, roundedText(combination.weights[at], 2)}});
  }
  return marks;
}

std::vector<Mark> descentMarks(const LayerQuery& query, const Vec& direction) {
  const Vec tip = lifted(query.objective, arrowTip(query, direction, 0.14));
  if (!tip.allFinite()) return {};
  return {{"descent", inDomain, Role::Warning, Arrow{lifted(query.objective, query.point), tip}},
          {"descent label", inDomain, Role::Warning, Label{tip, "d"}}};
}

Mark toleranceMark(double epsilon, int dimension) {
  Mark mark{"epsilon", inGradientSpace, Role::Witness, ConvexSet{{-epsilon * Vec::UnitX(), epsilon * Vec::UnitX()}},
            -1,        Stroke::Faint};
  if (dimension == 1) return mark;
  Curves rims;
  for (int axis = 0; axis < (dimension == 2 ? 1 : 3); ++axis) {
    for (Vec& point : rims.lines.emplace_back(circle(Vec::Zero(), epsilon)))
      point = Vec(point[axis], point[(axis + 1) % 3], point[(axis + 2) % 3]);
  }
  mark.shape = std::move(rims);
  mark.stroke = Stroke::Dashed;
  return mark;
}

std::vector<Mark> firstOrderMarks(const LayerQuery& query, const Stationarity& at) {
  if (!at.feasible) return {line("Clarke, Fréchet", at.clarke, "x ∉ X")};
  const Vec& normal = at.clarke.normal;
  const std::string set = normal.isZero(0) ? "∂f" : "∂f + N_{X}";
  const std::optional<Slope>& steepest = at.frechet.steepest;
  const std::string slope =
      at.frechet.holds || !steepest ? "\\text{no direction descends}" : "f′(x; d) = " + roundedText(steepest->rate, 3);
  std::vector<Mark> marks{line("Clarke", at.clarke, (at.clarke.holds ? "0 ∈ " : "0 ∉ ") + set),
                          line("Fréchet", at.frechet, slope)};
  if (at.clarke.holds) append(marks, weightMarks("clarke", at.clarke.combination));
  if (!at.frechet.holds && steepest) append(marks, descentMarks(query, steepest->direction));
  if (!normal.isZero(0))
    marks.push_back(
        {"verdict normal", inGradientSpace, Role::Feasible, Arrow{at.clarke.combination.point, at.clarke.shortest}});
  return marks;
}

std::vector<Mark> splitMarks(const LayerQuery& query, const DcVerdict& dc) {
  const std::string reason = dc.holds
                                 ? pointTex(dc.inH, query.dimension) + " ∈ ∂h\\ ∩\\ ∂g"
                                 : "\\operatorname{dist}(∂h, ∂g) = " + roundedText((dc.inH - dc.inG).stableNorm(), 3);
  const Role role = dc.holds ? Role::Witness : Role::Warning;
  return {line("DC-critical", dc, reason, !query.problem.constraints.empty()),
          {"dc h", inGradientSpace, Role::Category, ConvexSet{dc.h.vertices, dc.h.curved}, 0},
          {"dc g", inGradientSpace, Role::Category, ConvexSet{dc.g.vertices, dc.g.curved}, 1},
          {"dc h label", inGradientSpace, Role::Category, Label{dc.h.vertices.front(), "∂h"}, 0},
          {"dc g label", inGradientSpace, Role::Category, Label{dc.g.vertices.back(), "∂g"}, 1},
          {"dc gap", inGradientSpace, role, Curves{{{dc.inH, dc.inG}}}, -1, Stroke::Dashed},
          {"dc witness", inGradientSpace, role, Dots{{dc.inH, dc.inG}, Glyph::Diamond}}};
}

std::vector<Mark> pointMarks(const LayerQuery& query) {
  const double epsilon = query.scales.at("epsilon");
  const Stationarity at = stationarity(query.problem, query.point, epsilon, query.budget);
  std::vector<Mark> marks = firstOrderMarks(query, at);
  if (at.dc) append(marks, splitMarks(query, *at.dc));
  const HullVerdict& approximate = at.approximate;
  const bool constrained = !query.problem.constraints.empty();
  if (approximate.shortest.isZero(0)) {
    marks.push_back(line("ε-stationary, near and Goldstein", approximate, "", constrained));
    return marks;
  }
  marks.push_back(line("ε-stationary", approximate,
                       against("‖g‖", approximate.shortest.stableNorm(), approximate.holds), constrained));
  marks.push_back(toleranceMark(epsilon, query.dimension));
  if (approximate.holds && !at.clarke.holds) append(marks, weightMarks("approximate", approximate.combination));
  return marks;
}

std::vector<Mark> robustMarks(const LayerQuery& query, const RobustTest& test, double delta, bool ignoresX) {
  const std::string name = "Stationary point within δ";
  if (test.found) return {line(name, {true}, "p = " + pointTex(*test.found, query.dimension), ignoresX)};
  if (test.ruledOut == delta) return {line(name, {false}, "", ignoresX)};
  if (test.ruledOut == 0) return {line(name, {false, false}, "", ignoresX)};
  // Rounded down, to stay true.
  return {line(name, {false, false}, "\\text{proved up to }" + roundedText(0.995 * test.ruledOut, 3), ignoresX),
          {"ruled out", inDomain, Role::Warning, ballOutline(query.objective, query.point, test.ruledOut)}};
}

std::vector<Mark> ballMarks(const LayerQuery& query) {
  const Objective& f = query.objective;
  // At a stationary point the other part says it all, as it does where there is no Clarke set.
  try {
    if (f.germAt(Site::at(query.point))->clarke().minNorm.isZero(0)) return {};
  } catch (const DomainError&) {
    return {};
  }
  const double delta = query.scales.at("delta");
  const bool ignoresX = !query.problem.constraints.empty();
  const auto [near, goldstein, robust] =
      nearbyStationarity(f, query.point, delta, query.scales.at("epsilon"), query.budget);
  std::vector<Mark> marks{
      {"verdict ball", inDomain, Role::Witness, ballOutline(f, query.point, delta), -1, Stroke::Dashed},
      line("Near-approximate", near,
           against(near.holds ? "‖g(p)‖" : "\\operatorname{min} ‖g‖", near.distance, near.holds), ignoresX),
      line("Goldstein", goldstein, against("‖g_{δ}‖", goldstein.shortest.stableNorm(), goldstein.holds), ignoresX)};
  append(marks, robustMarks(query, robust, delta, ignoresX));
  if (near.holds) {
    marks.push_back({"near point", inDomain, Role::Witness, Dots{{lifted(f, near.point)}, Glyph::Diamond}});
    marks.push_back({"near label", inDomain, Role::Witness, Label{lifted(f, near.point), "p"}});
  } else if (goldstein.holds) {
    append(marks, weightMarks("goldstein", goldstein.combination));
  }
  return marks;
}

}  // namespace

OptionalLayer verdictLayer() {
  return {.name = "verdict",
          .title = "Is it stationary?",
          .meaning = "Each notion of stationarity at the probe, with the weights, direction or point that proves it.",
          .role = Role::Witness,
          .parts = {{usesProbe, pointMarks}, {usesProbe, ballMarks}},
          .scales = {"epsilon", "delta"},
          .facts = verdictFacts};
}

}  // namespace crease
