#include "engine/calculus/ball_average.h"
#include "engine/basics/text.h"
#include "engine/calculus/goldstein.h"
#include "engine/convex/min_norm.h"
#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"
#include "engine/layers/smoothing/smoothing.h"

namespace crease {
namespace {

using namespace smoothing;

std::vector<Mark> surface(const LayerQuery& query) {
  const double delta = query.scales.at("delta");
  const auto field = query.shared("ball average " + exactText(delta), [&] {
    Field grid = surfaceGrid(query);
    const double affordable = (query.quick ? 5e6 : 3e8) / (grid.size() * (query.objective.cost() + 10));
    sampleBallAverage(query.objective, delta, static_cast<int>(std::clamp(affordable, 16.0, 1024.0)), grid,
                      query.budget);
    askForMore(query);
    return grid;
  });
  const double level = query.dimension == 3 ? ballAverage(query.objective, query.point, delta, query.budget).value : 0;
  return surfaceMarks("ball average", Role::Model, *field, query.dimension, level);
}

std::vector<Mark> atProbe(const LayerQuery& query) {
  const double delta = query.scales.at("delta");
  const auto [value, gradient] = ballAverage(query.objective, query.point, delta, query.budget);
  const GoldsteinSet set = goldsteinSet(query.objective, query.point, delta, query.budget);
  if (!set.complete) askForMore(query);
  const Vec top = atHeight(query.point, value, query.dimension);
  std::vector<Mark> marks{
      {"average set", inGradientSpace, Role::Goldstein, ConvexSet{set.vertices, set.curved}, -1, Stroke::Dashed},
      {"average value", query.dimension < 3 ? unsigned{onGraph} : 0U, Role::Model, Dots{{top}, Glyph::Circle}},
      {"average gradient", inGradientSpace, Role::Model, Dots{{gradient}, Glyph::Diamond}},
      {"average label", inGradientSpace, Role::Model, Label{gradient, "∇F_{δ}"}},
      caption("average caption", Role::Model, "∇F_{δ} ≈ " + pointTex(gradient, query.dimension) + " ∈ ∂_{δ}f",
              "for the average F of f over δ-balls")};
  append(marks, outlineMarks(query, "average ball", Role::Goldstein, delta, Stroke::Dashed));
  return marks;
}

Facts facts(const LayerQuery& query) {
  const double delta = query.scales.at("delta");
  const auto [value, gradient] = ballAverage(query.objective, query.point, delta, query.budget);
  const GoldsteinSet set = goldsteinSet(query.objective, query.point, delta, query.budget);
  return {{"ball_average", Facts{{"value", value},
                                 {"gradient", gradient},
                                 {"distance_to_goldstein", distanceToHull(gradient, set.vertices)}}}};
}

}  // namespace

OptionalLayer ballAverageLayer() {
  return {.name = "ball-average",
          .title = "Average over δ-balls",
          .meaning = "A smooth surface whose gradient always lies in the Goldstein set.",
          .role = Role::Model,
          .parts = {{usesProbeInSpace, surface}, {usesProbe | usesSlice, atProbe}},
          .scales = {"delta"},
          .facts = facts};
}

}  // namespace crease
