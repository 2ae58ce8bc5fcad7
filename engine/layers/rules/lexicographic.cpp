#include "engine/calculus/rules/lexicographic.h"

#include <fmt/format.h>

#include "engine/basics/text.h"
#include "engine/calculus/rules/expansion.h"
#include "engine/layers/rules/telling.h"

namespace crease {
namespace {

constexpr Role role = Role::Lexicographic;
constexpr double snapAngle = 0.08;

std::string optionOf(int index) { return fmt::format("u{}", index + 1); }

Lexicographic derivativeOf(const LayerQuery& query) {
  std::vector<Vec> directions;
  for (int at = 0; at < query.dimension; ++at) {
    const Vec typed = toVec(parsePoint(query.options.at(optionOf(at)), "direction " + optionOf(at)));
    directions.push_back(lowered(typed, query.dimension));
  }
  return lexicographic(query.problem, query.point, directions, query.budget);
}

/// The axes and the directions along kinks, where the later directions matter. With three variables, also those in
/// which a kink crosses the slice.
std::vector<Vec> notableDirections(const LayerQuery& query, Germ& germ) {
  const auto [across, up] = axesOf(query.slice);
  const int flat = 3 - across - up;
  std::vector<Vec> directions;
  for (const Cell& cell : germ.cells()) {
    for (size_t at = 0; at < cell.rays.size(); ++at) {
      const Vec& ray = cell.rays[at];
      directions.push_back(ray);
      const Vec& next = cell.rays[(at + 1) % cell.rays.size()];
      if (ray[flat] * next[flat] < 0)
        directions.push_back((std::abs(next[flat]) * ray + std::abs(ray[flat]) * next).normalized());
    }
  }
  return directions;
}

/// Dragging snaps to a notable direction, which no hand could hit.
Handle handleFor(const LayerQuery& query, int index, const Vec& at, const std::vector<Vec>& notable) {
  return {at, [=, probe = query.point, dimension = query.dimension](const Vec& to) {
            Vec direction = (lowered(to, dimension) - probe).stableNormalized();
            const auto nearest =
                std::ranges::min_element(notable, {}, [&](const Vec& ray) { return (ray - direction).norm(); });
            const bool snaps = nearest != notable.end() && (*nearest - direction).norm() < snapAngle;
            if (snaps) direction = *nearest;
            if (direction.isZero(0)) direction = Vec::UnitX();
            std::string text;
            for (const double part : coordinatesOf(direction / largest(direction), dimension))
              text += (text.empty() ? "" : ",") + roundedText(part + 0.0, snaps ? 13 : 3);
            return Edit{Edit::Target::Option, optionOf(index), text};
          }};
}

/// The end of an arrow along the model, drawn in until its handle can be seen.
Vec tipInSight(const LayerQuery& query, const Objective& model, const Vec& direction, double share) {
  for (;; share *= 0.85) {
    const Vec tip = arrowTip(query, direction, share);
    const double height = model.value(tip);
    if (share < 0.06 ||
        (query.frame.box.contains(tip) && (query.dimension == 3 || !query.frame.outOfSight(height, height))))
      return lifted(model, tip);
  }
}

/// Those that the stage has not used yet are dashed.
std::vector<Mark> directionMarks(const LayerQuery& query, const Lexicographic& derivative, int stage, Germ& germ) {
  const std::vector<Vec> notable = notableDirections(query, germ);
  const auto [across, up] = axesOf(query.slice);
  const Objective& model = *derivative.stages[stage].model;
  std::vector<Mark> marks;
  for (int at = 0; at < query.dimension; ++at) {
    const Vec unit = derivative.directions[at].stableNormalized();
    const Vec tip = tipInSight(query, model, unit, 0.32 - 0.05 * at);
    // On the map, one that leaves the slice steeply would hide the probe.
    const unsigned spaces = std::hypot(unit[across], unit[up]) > 0.3 ? inDomain : unsigned{onGraph};
    const std::string id = optionOf(at);
    marks.push_back(
        {id, spaces, role, Arrow{lifted(model, query.point), tip}, -1, at < stage ? Stroke::Solid : Stroke::Dashed});
    marks.push_back({id + " handle", spaces, role, handleFor(query, at, tip, notable)});
    marks.push_back({id + " label", spaces, role, Label{tip, fmt::format("u_{{{}}}", at + 1)}});
  }
  return marks;
}

std::vector<Mark> stageMarks(const LayerQuery& query, const Lexicographic& derivative, int stage) {
  const Homogenization& shown = derivative.stages[stage];
  std::vector<Mark> marks = graphMarks(query, "homogenization", role, shown.model,
                                       Box{query.point, query.point}.grown(0.33 * query.frame.box.size()));
  for (int at = 0; at <= stage; ++at) {
    const Subdifferential& set = derivative.stages[at].set;
    marks.push_back({fmt::format("stage {}", at), inGradientSpace, role, ConvexSet{set.vertices, set.curved}, -1,
                     at == stage ? Stroke::Bold : Stroke::Faint});
  }
  const std::string definition = stage == 0 ? "f′(x; d)" : fmt::format("[f^{{({})}}]′(u_{{{}}}; d)", stage - 1, stage);
  marks.push_back(caption("stage caption", role, fmt::format("f^{{({})}}(d) = {}", stage, definition),
                          shown.set.vertices.size() == 1 ? "is linear" : "and its set " + shapeOf(shown.set)));
  return marks;
}

std::vector<Mark> marks(const LayerQuery& query) {
  const Lexicographic derivative = derivativeOf(query);
  const Expansion local(query.problem, query.point);
  const int stage = std::min(std::stoi(query.options.at("homogenization")), query.dimension);
  std::vector<Mark> marks = stageMarks(query, derivative, stage);
  append(marks, directionMarks(query, derivative, stage, *local.germ));
  append(marks, limitMarks("all lexicographic", role,
                           limitingGradients(local.first, local.values, query.dimension, false), Glyph::Circle,
                           "ℓ = " + pointTex(derivative.subgradient, query.dimension) + ";\\ \\ ∂^{\\mathrm{lex}}f",
                           "subgradient"));
  marks.push_back({"lexicographic", inGradientSpace, role, Dots{{derivative.subgradient}, Glyph::Square}});
  marks.push_back({"lexicographic label", inGradientSpace, role, Label{derivative.subgradient, "ℓ"}});
  return marks;
}

Facts facts(const LayerQuery& query) {
  const Lexicographic derivative = derivativeOf(query);
  const Expansion local(query.problem, query.point);
  std::vector<Facts> stages;
  stages.reserve(derivative.stages.size());
  for (const Homogenization& stage : derivative.stages) stages.push_back(setFacts(stage.set));
  return {{"lexicographic_derivative",
           Facts{{"directions", derivative.directions},
                 {"subgradient", derivative.subgradient},
                 {"stages", stages},
                 {"all", limitFacts(limitingGradients(local.first, local.values, query.dimension, false))}}}};
}

}  // namespace

OptionalLayer lexicographicLayer() {
  return {.name = "lexicographic",
          .title = "Lexicographic subgradient",
          .meaning = "Differentiate along one direction after another, until a linear function is left.",
          .role = role,
          .parts = {{usesProbe | usesSlice, marks}},
          .options = {{"homogenization", "0", "How many of the directions have been used.", {"0", "1", "2", "3"}},
                      {"u1", "1,0,0", "The first direction."},
                      {"u2", "0,1,0", "The second direction, which breaks the ties of the first."},
                      {"u3", "0,0,1", "The third direction, with three variables.", {}, true}},
          .facts = facts};
}

}  // namespace crease
