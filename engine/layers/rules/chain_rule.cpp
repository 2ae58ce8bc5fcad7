#include "engine/basics/text.h"
#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"

namespace crease {
namespace {

std::vector<Mark> marks(const LayerQuery& query) {
  const std::unique_ptr<Germ> germ = query.objective.germAt(Site::at(query.point));
  const ChainRule rules = germ->chainRule(germ->clarke());
  const Caption verdict{"b = " + pointText(coordinatesOf(rules.backpropagation, query.dimension), 3),
                        rules.inClarke ? "by backpropagation is in ∂f" : "by backpropagation is not in ∂f"};
  return {
      {"formal", inGradientSpace, Role::ChainRule, ConvexSet{rules.formal.vertices, rules.formal.curved}},
      {"formal caption", inGradientSpace, Role::ChainRule, Caption{"D", "by the chain rule " + shapeOf(rules.formal)}},
      {"backpropagation", inGradientSpace, Role::ChainRule, Dots{{rules.backpropagation}}},
      {"backpropagation label", inGradientSpace, Role::ChainRule, Label{rules.backpropagation, "b"}},
      {"backpropagation caption", inGradientSpace, Role::ChainRule, verdict}};
}

}  // namespace

OptionalLayer chainRuleLayer() {
  return {"chain-rule",
          "Chain rule",
          "What the rules give for this spelling, and what backpropagation returns.",
          Role::ChainRule,
          {{usesProbe, marks}}};
}

}  // namespace crease
