#include "engine/dynamics/stable_set.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/layers/geometry/common.h"

namespace crease {
namespace {

constexpr float tint = 0.55F;

/// Tests the corners of blocks of cells, and halves only the blocks whose corners disagree.
class Painter {
 public:
  Painter(const LayerQuery& query, const StableSet& set)
      : query_(query),
        set_(set),
        raster_(rasterOver(query, (query.dimension == 1 ? 1024 : 256) + 1)),
        tested_(raster_.values.size()) {}

  Raster run() {
    constexpr int widest = 16;
    const int rise = raster_.rows == 1 ? 0 : 1;
    std::vector<int> blocks;
    for (int row = 0; row < raster_.rows - rise; row += widest) {
      for (int column = 0; column + 1 < raster_.columns; column += widest)
        blocks.push_back(row * raster_.columns + column);
    }
    for (int side = widest; side > 0 && !query_.budget.spent(); side /= 2) {
      for (const int block : std::exchange(blocks, {})) {
        const int up = rise * side * raster_.columns;
        const std::array corners{test(block), test(block + side), test(block + up), test(block + up + side)};
        fill(block, side, rise * side, std::ranges::count(corners, true) > 2);
        if (std::ranges::count(corners, corners[0]) == 4) continue;
        blocks.insert(blocks.end(), {block, block + side / 2});
        if (rise == 1)
          blocks.insert(blocks.end(), {block + up / side * (side / 2), block + (up / side + 1) * (side / 2)});
      }
    }
    return raster_;
  }

 private:
  bool test(int cell) {
    if (!tested_[cell] && !query_.budget.spent()) {
      const bool holds = set_.holds(cellCentre(raster_, cell), query_.budget);
      tested_[cell] = !query_.budget.spent();
      if (tested_[cell]) raster_.values[cell] = holds ? tint : 0;
    }
    return raster_.values[cell] > 0;
  }

  void fill(int block, int width, int height, bool holds) {
    for (int row = 0; row <= height && !query_.budget.spent(); ++row) {
      for (int cell = block + row * raster_.columns; cell <= block + row * raster_.columns + width; ++cell) {
        if (!tested_[cell]) raster_.values[cell] = holds ? tint : 0;
      }
    }
  }

  const LayerQuery& query_;
  const StableSet& set_;
  Raster raster_;
  std::vector<bool> tested_;
};

/// Long straight moves are cut up, so that the curve lies on the graph.
std::vector<Vec> onGraphOf(const LayerQuery& query, const std::vector<Vec>& curve) {
  const Scale scale{query.frame.box.size()};
  std::vector<Vec> points{lifted(query.objective, curve.front())};
  for (size_t at = 1; at < curve.size(); ++at) {
    const int parts = 1 + static_cast<int>(100 * scale.distance(curve[at - 1], curve[at]));
    for (int part = 1; part <= parts; ++part)
      points.push_back(lifted(query.objective, curve[at - 1] + (curve[at] - curve[at - 1]) * part / parts));
  }
  return points;
}

std::vector<Mark> marks(const LayerQuery& query) {
  const StableSet set(query.problem, *criticalOf(query), query.frame.box, query.frame.slope);
  const auto say = [&](const std::string& text) {
    return caption("stable caption", Role::Witness, "", text + (query.budget.spent() ? " (search cut short)" : ""));
  };
  if (set.saddles().empty()) return {say("No isolated saddle in the box")};
  Curves curves{set.curves(query.budget)};
  for (std::vector<Vec>& curve : curves.lines) curve = onGraphOf(query, curve);
  std::vector<Mark> marks;
  const bool strict = std::ranges::count(set.saddles(), CriticalKind::Other, &CriticalPoint::kind) == 0;
  double share = 0;
  if (!strict || query.dimension == 3) {
    Raster raster = Painter(query, set).run();
    share = static_cast<double>(std::ranges::count(raster.values, tint)) / static_cast<double>(raster.values.size());
    if (share > 0.01) marks.push_back({"stable region", spacesOf(query), Role::Witness, std::move(raster)});
  }
  const bool fat = !strict && share > 0.01;
  if (!fat || query.dimension != 2 || set.saddles().size() > 1)
    marks.push_back({"stable curves", inDomain, Role::Witness, std::move(curves)});
  marks.push_back(say(fat ? fmt::format("Starts that flow to a saddle: about {:.0f}% of the map", 100 * share)
                          : "Starts that flow to a saddle: a thin set"));
  return marks;
}

}  // namespace

OptionalLayer stableSetLayer() {
  return {.name = "stable-set",
          .title = "Starts that reach a saddle",
          .meaning = "Where the flow must start to end at a saddle: a thin set if the saddle is strict.",
          .role = Role::Witness,
          .parts = {{usesSlice, marks}}};
}

}  // namespace crease
