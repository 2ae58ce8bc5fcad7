#include "engine/swarm/basins.h"

#include <fmt/format.h>

#include "engine/basics/text.h"
#include "engine/layers/swarms/common.h"

namespace crease {
namespace {

constexpr size_t mostLabels = 8;

struct Map {
  Basins basins;
  int cells;
};

Map mapOf(const LayerQuery& query, int finest) {
  const ShownRun& run = firstRun(query);
  const Flock flock = flockOf(query, run);
  const int sides = std::min(query.dimension, 2);
  Budget search(query.quick ? 1e7 : probeOperations);
  const int starts = affordable(query, flock.workPerStart(query.slice), sides == 1 ? 4 * finest : finest * finest);
  // An even number keeps the starts off the box's axes, which are often special.
  const int cells = std::max(static_cast<int>(std::pow(starts + 0.5, 1.0 / sides)) / 2 * 2, 4);
  Budget& budget = query.quick ? search : query.budget;
  return {basinsOf(flock, query.problem, query.frame.box, cellCentres(query.slice, cells), budget), cells};
}

std::string percent(double share) { return fmt::format("{:.3g}%", 100 * share); }

std::string summaryOf(const Basins& basins) {
  std::string text = fmt::format("{} starts, coloured by their limits", basins.fates.size());
  if (const double share = basins.shareOf(Basins::diverged); share > 0)
    text += "; " + percent(share) + " diverge (grey)";
  if (const double share = basins.shareOf(Basins::undecided); share > 0)
    text += "; " + percent(share) + " are undecided (clear)";
  return text;
}

std::vector<Mark> marks(const LayerQuery& query) {
  const auto [basins, cells] = mapOf(query, 384);
  Raster colours = rasterOver(query, cells);
  Raster lost = colours;
  for (size_t at = 0; at < basins.fates.size(); ++at) {
    colours.values[at] = basins.fates[at] < 0 ? NAN : static_cast<float>(basins.fates[at]);
    lost.values[at] = basins.fates[at] == Basins::diverged ? 0.5F : 0;
  }
  const unsigned spaces = query.dimension == 3 ? unsigned{onMap} : inDomain;
  std::vector<Mark> marks{{"basins", spaces, Role::Category, std::move(colours)},
                          {"diverged", spaces, Role::Remark, std::move(lost)}};
  for (int at = 0; at < std::ssize(basins.limits); ++at) {
    const Vec point = lifted(query.objective, basins.limits[at].point);
    marks.push_back({"limit", inDomain, Role::Category, Dots{{point}, Glyph::Diamond}, at});
    if (basins.limits.size() <= mostLabels)
      marks.push_back({"share", onMap, Role::Kink, Label{point, percent(basins.shareOf(at))}});
  }
  marks.push_back(caption("basins caption", Role::Remark, "", summaryOf(basins)));
  return marks;
}

Facts facts(const LayerQuery& query) {
  if (query.runs.empty()) return {};
  return {{"basins", factsOf(mapOf(query, 64).basins)}};
}

}  // namespace

OptionalLayer basinsLayer() {
  return {.name = "basins",
          .title = "Basins",
          .meaning = "Colours each start by where the first run would end from it. A click starts it there.",
          .role = Role::Category,
          .parts = {{usesRuns | usesSlice, marks}},
          .facts = facts};
}

}  // namespace crease
