#pragma once

#include <any>
#include <map>
#include <memory>
#include <vector>

#include "engine/basics/budget.h"
#include "engine/basics/settings.h"
#include "engine/landscape/frame.h"
#include "engine/problem/problem.h"

namespace crease {

struct Landscape;
struct ShownRun;

/// The budget of a query that is not a preview: a few seconds.
constexpr double probeOperations = 2e9;

/// What a layer is made from.
struct LayerQuery {
  const Problem& problem;
  const Objective& objective;  ///< The problem's whole.
  int dimension = 2;
  Frame frame;
  Vec point;  ///< The probe.
  std::map<std::string, double> scales;
  SettingValues options;  ///< Complete.
  Budget& budget;
  bool quick = false;  ///< It is a preview, for which a coarse picture will do if the budget is then used up.

  std::shared_ptr<const Landscape> landscape;         ///< With two variables.
  Box slice;                                          ///< What the map shows: the frame's box, or a flat part of it.
  std::vector<std::shared_ptr<const ShownRun>> runs;  ///< Those that could start.
  int step = 0;                                       ///< On the timeline.
  std::map<std::string, std::any>* store = nullptr;

  /// What `make` returns, kept under that name until the problem or the frame changes, so that layers can share it.
  /// The name must tell apart all else that it depends on. What ran out of budget in a preview is not kept.
  template <class Make, class Value = std::invoke_result_t<Make>>
  std::shared_ptr<const Value> shared(const std::string& name, const Make& make) const {
    if (store != nullptr && store->contains(name)) return std::any_cast<std::shared_ptr<const Value>>(store->at(name));
    auto value = std::make_shared<const Value>(make());
    if (store != nullptr && (!quick || !budget.spent())) (*store)[name] = value;
    return value;
  }
};

/// Has a preview made again with the full budget.
inline void askForMore(const LayerQuery& query) {
  if (query.quick) query.budget.spend(infinity);
}

}  // namespace crease
