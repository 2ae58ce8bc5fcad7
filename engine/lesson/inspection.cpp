#include "engine/lesson/inspection.h"

#include <algorithm>

#include "engine/calculus/frechet.h"
#include "engine/calculus/goldstein.h"
#include "engine/calculus/nearest.h"
#include "engine/calculus/proximal.h"
#include "engine/layers/optional_layers.h"
#include "engine/scene/scene.h"

namespace crease {
namespace {

template <class Value>
Fact ifKnown(std::string name, const std::optional<Value>& value) {
  return value ? Fact{std::move(name), *value} : Fact{std::move(name)};
}

Facts factsOf(const Subdifferential& set) {
  return {{"vertices", set.vertices},
          ifKnown("min_norm", set.vertices.empty() ? std::nullopt : std::optional(set.minNorm)),
          {"exact", set.exact},
          {"curved", set.curved}};
}

/// Its rows, where no seam passes through the point.
std::optional<std::vector<Vec>> hessianAt(const Objective& objective, const Site& site) {
  std::vector<Rounded> values;
  objective.evaluate(site, {}, values);
  const auto passes = [&](const Seam& seam) { return values[seam.cone < 0 ? seam.function : seam.cone].value == 0; };
  const Mat hessian = objective.hessian(site.point, {});
  if (!hessian.allFinite() || std::ranges::any_of(objective.seams(), passes)) return {};
  return std::vector<Vec>(hessian.colwise().begin(), hessian.colwise().begin() + objective.dimension());
}

/// A point outside X is refused, unless that is `allowed`.
Site siteOf(const LayerQuery& query, bool allowed) {
  try {
    return requireFeasible(query.problem, query.point, "point");
  } catch (const InputError&) {
    if (!allowed) throw;
    return Site::at(query.point);
  }
}

Facts germFacts(const LayerQuery& query, const Site& site) {
  const std::unique_ptr<Germ> germ = query.objective.germAt(site);
  const Subdifferential clarke = germ->clarke();
  const ChainRule rules = germ->chainRule(clarke);
  return {{"value", germ->value()},
          {"clarke", factsOf(clarke)},
          {"frechet", factsOf(frechetSet(*germ, clarke, query.dimension))},
          {"conservative", factsOf(rules.formal)},
          {"autodiff", Facts{{"gradient", rules.backpropagation}, {"in_clarke", rules.inClarke}}},
          {"lexicographic", germ->toward({}).gradient},
          ifKnown("hessian", hessianAt(query.objective, site))};
}

Facts goldsteinFacts(const LayerQuery& query) {
  const GoldsteinSet set = goldsteinSet(query.objective, query.point, query.scales.at("delta"), query.budget);
  Facts facts = factsOf({set.vertices, set.minNorm, set.exact, set.curved});
  facts.insert(
      facts.end(),
      {{"near_stationarity", set.nearStationarity}, {"near_point", set.nearPoint}, {"complete", set.complete}});
  return {{"goldstein", std::move(facts)}};
}

Facts moreauFacts(const LayerQuery& query) {
  const Proximal prox =
      proximalMap(query.objective, query.point, query.scales.at("lambda"), query.budget, query.problem.constraints);
  return {{"moreau", Facts{{"value", prox.value},
                           {"prox", prox.points},
                           ifKnown("gradient", prox.gradient),
                           {"unbounded", prox.unbounded},
                           {"certified", prox.certified},
                           {"note", prox.note}}}};
}

}  // namespace

std::vector<Inquiry> inquiriesAbout(const Scene& scene, const LayerQuery& query) {
  const bool ball = scene.layers.contains("goldstein");
  const bool prox = scene.layers.contains("prox");
  // A point outside X has a proximal point all the same.
  const auto germ = [prox](const LayerQuery& at) { return germFacts(at, siteOf(at, prox)); };
  std::vector<Inquiry> inquiries{
      {"value", true, true, germ}, {"goldstein", ball, ball, goldsteinFacts}, {"moreau", prox, prox, moreauFacts}};
  for (const OptionalLayer& layer : optionalLayers()) {
    const bool on = layer.automatic != nullptr ? layer.automatic(query.problem) : scene.layers.contains(layer.name);
    if (layer.facts != nullptr && (on || layer.automatic == nullptr))
      inquiries.push_back({layer.name, on, on && (layer.automatic == nullptr || !prox), layer.facts});
  }
  return inquiries;
}

Facts answer(std::span<const Inquiry> inquiries, const LayerQuery& query, bool all) {
  Facts facts;
  for (const Inquiry& inquiry : inquiries) {
    if (!inquiry.wanted && !all) continue;
    query.budget = Budget(probeOperations);
    try {
      std::ranges::move(inquiry.facts(query), std::back_inserter(facts));
    } catch (const InputError& error) {
      if (inquiry.asked) throw;
      facts.push_back({inquiry.name, Facts{{"refused", std::string(error.what())}}});
    }
  }
  return facts;
}

}  // namespace crease
