#include <algorithm>

#include "engine/basics/text.h"
#include "engine/calculus/goldstein/grid.h"
#include "engine/convex/min_norm.h"
#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"
#include "engine/layers/smoothing/smoothing.h"

namespace crease {
namespace {

using goldstein::SubgradientGrid;
using namespace smoothing;

/// A larger ball never has an earlier one. One that meets a hole or a jump has no Goldstein set.
enum class Sense : std::uint8_t { None, Goldstein, Near, Undefined };

bool allFinite(const std::vector<Vec>& gradients) {
  return std::ranges::all_of(gradients, [](const Vec& gradient) { return gradient.allFinite(); });
}

SubgradientGrid gridOf(const LayerQuery& query) {
  const std::array cells = query.quick ? std::array{500, 1600, 4000} : std::array{4000, 50'000, 200'000};
  return {query.objective, query.slice, query.scales.at("delta"), cells.at(query.dimension - 1), query.budget};
}

/// Both senses hold more easily for a larger ball, so most blocks of the map are settled at once.
class Regions {
 public:
  explicit Regions(const LayerQuery& query)
      : query_(query),
        epsilon_(query.scales.at("epsilon")),
        grid_(gridOf(query)),
        layout_(rasterOver(query, (query.quick ? 64 : 384) * (query.dimension == 1 ? 6 : 1))),
        senses_(layout_.values.size()) {
    fill({0, layout_.columns}, {0, layout_.rows});
  }

  [[nodiscard]] bool complete() const { return grid_.complete() && !query_.budget.spent(); }

  [[nodiscard]] double share(Sense least) const {
    return static_cast<double>(
               std::ranges::count_if(senses_, [&](Sense sense) { return sense >= least && sense <= Sense::Near; })) /
           static_cast<double>(senses_.size());
  }

  [[nodiscard]] Raster only(Sense sense) const {
    Raster raster = layout_;
    std::ranges::transform(senses_, raster.values.begin(), [&](Sense own) { return own == sense ? 1.0F : 0.0F; });
    return raster;
  }

 private:
  using Stretch = std::pair<int, int>;

  Sense senseOf(const std::vector<Vec>& gradients) {
    query_.budget.spend(20.0 * static_cast<double>(gradients.size()) + 500);
    if (gradients.empty()) return Sense::None;
    if (!allFinite(gradients)) return Sense::Undefined;
    if (std::ranges::any_of(gradients, [&](const Vec& g) { return g.norm() <= epsilon_; })) return Sense::Near;
    return minNorm(gradients).point.norm() <= epsilon_ ? Sense::Goldstein : Sense::None;
  }

  void fill(Stretch columns, Stretch rows) {
    const int width = columns.second - columns.first;
    const int height = rows.second - rows.first;
    const Box block{cellCentre(layout_, rows.first * layout_.columns + columns.first),
                    cellCentre(layout_, (rows.second - 1) * layout_.columns + columns.second - 1)};
    const bool last = width * height == 1 || (!query_.quick && query_.budget.spent() && width * height <= 64);
    const Sense sense = senseOf(last ? grid_.around(block.centre()) : grid_.aroundAny(block));
    if (last || sense == Sense::None || senseOf(grid_.aroundAll(block)) == sense) {
      for (int row = rows.first; row < rows.second; ++row)
        std::fill_n(senses_.begin() + static_cast<std::ptrdiff_t>(row) * layout_.columns + columns.first, width, sense);
    } else if (width >= height) {
      fill({columns.first, columns.first + width / 2}, rows);
      fill({columns.first + width / 2, columns.second}, rows);
    } else {
      fill(columns, {rows.first, rows.first + height / 2});
      fill(columns, {rows.first + height / 2, rows.second});
    }
  }

  const LayerQuery& query_;
  double epsilon_;
  SubgradientGrid grid_;
  Raster layout_;
  std::vector<Sense> senses_;
};

std::vector<Mark> marks(const LayerQuery& query) {
  const Regions regions(query);
  const std::string how = regions.complete() || query.quick ? " (on a grid)" : " (on a grid, cut short)";
  askForMore(query);
  return {{"goldstein region", onMap, Role::Goldstein, regions.only(Sense::Goldstein)},
          {"near region", onMap, Role::Witness, regions.only(Sense::Near)},
          caption("near region caption", Role::Witness, "\\mathrm{dist}(0, ∂f(x + δB)) ≤ ε",
                  "near-approximate stationarity" + how),
          caption("goldstein region caption", Role::Goldstein, "\\mathrm{dist}(0, ∂_{δ}f(x)) ≤ ε",
                  "Goldstein stationarity: both colours")};
}

Facts facts(const LayerQuery& query) {
  const Regions regions(query);
  return {{"stationary_regions", Facts{{"near_share", regions.share(Sense::Near)},
                                       {"goldstein_share", regions.share(Sense::Goldstein)},
                                       {"complete", regions.complete()}}}};
}

}  // namespace

std::vector<Mark> smoothing::bandMarks(const LayerQuery& query) {
  if (query.dimension > 1) return {};
  const SubgradientGrid grid = gridOf(query);
  const int count = query.quick ? 300 : 1500;
  Region band;
  std::vector<Vec> upper;
  std::vector<Vec> lower;
  for (int at = 0; at <= count + 1; ++at) {
    const Vec point = query.slice.at(Vec::UnitX() * at / count);
    if (const std::vector<Vec> slopes = grid.around(point); at <= count && !slopes.empty() && allFinite(slopes)) {
      const Box range = Box::around(slopes);
      lower.push_back(atHeight(point, range.lo.x(), 1));
      upper.push_back(atHeight(point, range.hi.x(), 1));
    } else if (!lower.empty()) {
      lower.insert(lower.end(), upper.rbegin(), upper.rend());
      band.polygons.push_back(std::exchange(lower, {}));
      upper.clear();
    }
  }
  askForMore(query);
  return {{"goldstein band", onSlopes, Role::Goldstein, std::move(band)}};
}

OptionalLayer stationaryRegionsLayer() {
  return {.name = "stationary-regions",
          .title = "Stationary regions",
          .meaning = "Where a subgradient within δ is no longer than ε, and where only an average of them is.",
          .role = Role::Witness,
          .parts = {{usesSlice, marks}},
          .scales = {"delta", "epsilon"},
          .facts = facts};
}

}  // namespace crease
