#include "engine/calculus/chain_rule.h"

#include "engine/calculus/rules/expansion.h"
#include "engine/layers/rules/telling.h"

namespace crease {
namespace {

ChainRule rulesAt(const LayerQuery& query) {
  const double slope = reluSlopeOf(query);
  const Expansion local(query.problem, query.point);
  const Subdifferential clarke = local.germ->clarke();
  return {local.germ->chainRule(clarke).formal, backpropagate(local.first, slope),
          backpropagatesSubgradient(local.first, slope, clarke)};
}

std::vector<Mark> marks(const LayerQuery& query) {
  const ChainRule rules = rulesAt(query);
  const Role role = rules.inClarke ? Role::ChainRule : Role::Warning;
  return {{"formal", inGradientSpace, Role::ChainRule, ConvexSet{rules.formal.vertices, rules.formal.curved}},
          caption("formal caption", Role::ChainRule, "D", "by the chain rule " + shapeOf(rules.formal)),
          {"backpropagation", inGradientSpace, role,
           Dots{{rules.backpropagation}, rules.inClarke ? Glyph::Disc : Glyph::Cross}},
          {"backpropagation label", inGradientSpace, role, Label{rules.backpropagation, "b"}},
          caption("backpropagation caption", role, "b = " + pointTex(rules.backpropagation, query.dimension),
                  rules.inClarke ? "by backpropagation is in ∂f" : "by backpropagation is not in ∂f")};
}

Facts facts(const LayerQuery& query) {
  const ChainRule rules = rulesAt(query);
  return {
      {"chain_rule",
       Facts{{"relu_slope", reluSlopeOf(query)}, {"gradient", rules.backpropagation}, {"in_clarke", rules.inClarke}}}};
}

}  // namespace

OptionalLayer chainRuleLayer() {
  return {.name = "chain-rule",
          .title = "Chain rule",
          .meaning = "What the rules give for this spelling, and what backpropagation returns.",
          .role = Role::ChainRule,
          .parts = {{usesProbe, marks}},
          .options = {reluSlopeOption()},
          .facts = facts};
}

}  // namespace crease
