#include <algorithm>

#include "engine/layers/geometry/common.h"
#include "engine/layers/monitors/charts.h"
#include "engine/monitors/guarantees.h"
#include "engine/monitors/quantities.h"

namespace crease {
namespace {

using namespace monitors;

constexpr std::array slots{"quantity", "quantity-2", "quantity-3"};

template <class Table>
std::vector<std::string> namesOf(const Table& table, std::vector<std::string> names = {}) {
  for (const auto& entry : table) names.push_back(entry.name);
  return names;
}

std::vector<Mark> withVerdicts(const std::string& name, const std::vector<Watched>& all) {
  std::vector<Mark> marks = chartMarks(name, all);
  std::ranges::move(verdictMarks(name, all), std::back_inserter(marks));
  return marks;
}

// Only what is measured from M follows the probe, so each layer has one part with `OfManifold` and one without.

std::vector<std::string> chosenQuantities(const LayerQuery& query) {
  std::vector<std::string> names;
  for (const char* slot : slots) {
    const std::string& name = query.options.at(slot);
    if (name != "none" && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

std::vector<Watched> watchQuantity(const LayerQuery& query, const std::string& name) {
  return watchAll(query, [&](Subject& subject) { return watch(findNamed(quantities(), "quantity", name), subject); });
}

template <bool OfManifold>
std::vector<Mark> quantityMarks(const LayerQuery& query) {
  if (OfManifold && query.runs.empty()) return {};
  std::vector<Mark> marks;
  const Budget whole = query.budget;
  bool spent = false;
  for (const std::string& name : chosenQuantities(query)) {
    if ((name == "manifold") != OfManifold) continue;
    query.budget = whole;
    std::ranges::move(chartMarks(name, watchQuantity(query, name)), std::back_inserter(marks));
    spent = spent || query.budget.spent();
  }
  if (spent) askForMore(query);
  return marks;
}

Facts quantityFacts(const LayerQuery& query) {
  if (query.runs.empty()) return {};
  Facts facts;
  for (const std::string& name : chosenQuantities(query)) facts.push_back({name, factsOf(watchQuantity(query, name))});
  return {{"monitor", std::move(facts)}};
}

const Guarantee& chosenGuarantee(const LayerQuery& query) {
  return findNamed(guarantees(), "theorem", query.options.at("theorem"));
}

std::vector<Watched> watchGuarantee(const LayerQuery& query) {
  return watchAll(query, [&](Subject& subject) { return check(chosenGuarantee(query), subject); });
}

template <bool OfManifold>
std::vector<Mark> guaranteeMarks(const LayerQuery& query) {
  const Guarantee& guarantee = chosenGuarantee(query);
  return guarantee.usesManifold == OfManifold ? withVerdicts(guarantee.name, watchGuarantee(query))
                                              : std::vector<Mark>();
}

Facts guaranteeFacts(const LayerQuery& query) {
  return query.runs.empty() ? Facts() : Facts{{"guarantee", factsOf(watchGuarantee(query))}};
}

std::vector<Watched> watchTyped(const LayerQuery& query) {
  return watchAll(query, [&](Subject& subject) { return watchOwn(query.options.at("watch"), subject); });
}

template <bool OfManifold>
std::vector<Mark> ownMarks(const LayerQuery& query) {
  const bool ofManifold = query.options.at("watch").find("manifold") != std::string::npos;
  return ofManifold == OfManifold ? withVerdicts("own", watchTyped(query)) : std::vector<Mark>();
}

Facts ownFacts(const LayerQuery& query) {
  return query.runs.empty() ? Facts() : Facts{{"own", factsOf(watchTyped(query))}};
}

Setting foldedManifoldOption() {
  Setting option = manifoldOption();
  option.advanced = true;
  return option;
}

OptionalLayer monitorLayer() {
  const std::vector<std::string> optional = namesOf(quantities(), {"none"});
  return {.name = "monitor",
          .title = "Quantities",
          .meaning = "Measures of progress along each run, on plots that follow the timeline.",
          .role = Role::Remark,
          .parts = {{usesRuns, quantityMarks<false>}, {usesRuns | usesProbe, quantityMarks<true>}},
          .scales = {"delta", "lambda"},
          .options = {{slots[0], "slope", "What is plotted along each run.", namesOf(quantities())},
                      {slots[1], "none", "A second plot.", optional},
                      {slots[2], "none", "A third plot.", optional, true},
                      foldedManifoldOption()},
          .facts = quantityFacts};
}

OptionalLayer guaranteeLayer() {
  return {
      .name = "guarantee",
      .title = "Guarantee",
      .meaning = "A theorem's measured side against its bound, or the hypothesis that fails.",
      .role = Role::Bound,
      .parts = {{usesRuns, guaranteeMarks<false>}, {usesRuns | usesProbe, guaranteeMarks<true>}},
      .scales = {"delta", "lambda"},
      .options = {{"theorem", "convex", "Which guarantee is checked.", namesOf(guarantees())}, foldedManifoldOption()},
      .facts = guaranteeFacts};
}

OptionalLayer ownLayer() {
  return {.name = "own",
          .title = "Your own monitor",
          .meaning = "A typed quantity or inequality along each run, with its violations flagged.",
          .role = Role::Bound,
          .parts = {{usesRuns, ownMarks<false>}, {usesRuns | usesProbe, ownMarks<true>}},
          .scales = {"delta", "lambda"},
          .options = {{"watch", "gap <= 1/t",
                       "A formula, or two with <=, >= or = between them, in x, y, z, k, t and the quantities' names."},
                      foldedManifoldOption()},
          .facts = ownFacts};
}

}  // namespace

OptionalLayer timeShiftLayer();

LayerGroup monitorLayers() { return {"Monitors", {monitorLayer(), guaranteeLayer(), timeShiftLayer(), ownLayer()}}; }

}  // namespace crease
