#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/text.h"
#include "engine/geometry/pieces.h"
#include "engine/geometry/plateaus.h"
#include "engine/landscape/seam_axes.h"
#include "engine/layers/geometry/common.h"
#include "engine/problem/feasible.h"

namespace crease {
namespace {

/// The pieces at the cells of the map.
struct Tiling {
  PieceNumbers numbers;
  Raster raster;
};

std::shared_ptr<const Tiling> tilingOf(const LayerQuery& query) {
  const Vec place = query.slice.centre();
  const Vec size = query.slice.size();
  return query.shared(fmt::format("pieces {} {} {} {} {}", place.x(), place.y(), place.z(), size.x(), size.y()), [&] {
    const double cost = 5 * query.objective.cost() + 150;
    const double cells = (query.quick ? 3e6 : 4e8) / cost;
    const int count = static_cast<int>(query.dimension == 1 ? std::clamp(cells, 64.0, 1600.0)
                                                            : std::clamp(std::sqrt(cells), 16.0, 480.0));
    Tiling tiling{{arrangementOf(query), query.frame.box}, rasterOver(query, count)};
    for (int index = 0; index < std::ssize(tiling.raster.values); ++index) {
      query.budget.spend(cost);
      const int piece = tiling.numbers.at(cellCentre(tiling.raster, index));
      tiling.raster.values[index] = piece < 0 ? std::nanf("") : static_cast<float>(piece);
    }
    if (query.dimension > 1) askForMore(query);
    return tiling;
  });
}

/// The cells to the right of one and above it, and with `all` also the other two.
std::vector<int> beside(const Raster& raster, int index, bool all) {
  std::vector<int> cells;
  if (index % raster.columns + 1 < raster.columns) cells.push_back(index + 1);
  if (index + raster.columns < std::ssize(raster.values)) cells.push_back(index + raster.columns);
  if (all && index % raster.columns > 0) cells.push_back(index - 1);
  if (all && index >= raster.columns) cells.push_back(index - raster.columns);
  return cells;
}

/// A piece of kink about a cell long for each change of piece, by what the flow does there.
std::array<Curves, 3> stretchesOf(const LayerQuery& query, const Raster& raster) {
  const Vec cell = raster.box.size() / raster.columns;
  const Vec movable = (cell.array() > 0).cast<double>();
  const Vec across = Vec::Ones() - movable;
  std::array<Curves, 3> stretches;
  Budget limit(query.quick ? 5e6 : 5e8);
  for (int index = 0; index < std::ssize(raster.values); ++index) {
    for (const int next : beside(raster, index, false)) {
      if (!(std::abs(raster.values[index] - raster.values[next]) > 0)) continue;
      if (!limit.spend(100 * query.objective.cost())) return {};
      query.budget.spend(100 * query.objective.cost());
      const auto kink = kinkBetween(query.objective, cellCentre(raster, index), cellCentre(raster, next), movable);
      if (!kink) continue;
      const Vec normal = kink->normal.cwiseProduct(cell).stableNormalized();
      Vec half = Vec::Zero();
      for (int axis = 0; axis < maxDimension && query.dimension > 1; ++axis)
        half[axis] =
            0.7 * cell[axis] *
            (normal[(axis + 1) % 3] * across[(axis + 2) % 3] - normal[(axis + 2) % 3] * across[(axis + 1) % 3]);
      stretches.at(static_cast<size_t>(kink->passage))
          .lines.push_back({lifted(query.objective, kink->point - half), lifted(query.objective, kink->point + half)});
    }
  }
  return stretches;
}

std::vector<Mark> pieceMarks(const LayerQuery& query) {
  const std::shared_ptr<const Tiling> tiling = tilingOf(query);
  if (tiling->numbers.count() < 2) return {};
  std::vector<Mark> marks{{"pieces", spacesOf(query), Role::Category, tiling->raster, -1, Stroke::Faint}};
  const std::array roles{Role::Tangent, Role::Witness, Role::Warning};
  const std::array words{query.dimension == 1 ? "The flow stops" : "The flow slides", "The flow crosses",
                         "The flow leaves"};
  std::array<Curves, 3> stretches = stretchesOf(query, tiling->raster);
  for (size_t kind = 0; kind < stretches.size(); ++kind) {
    if (stretches.at(kind).lines.empty()) continue;
    Dots dots;
    for (const std::vector<Vec>& line : stretches.at(kind).lines) dots.points.push_back(line.front());
    marks.push_back({words.at(kind), spacesOf(query), roles.at(kind),
                     query.dimension == 1 ? Shape(std::move(dots)) : Shape(std::move(stretches.at(kind)))});
    marks.push_back(caption("passage", roles.at(kind), "", words.at(kind)));
  }
  return marks;
}

/// With three variables, the curves that one seam makes by itself.
std::vector<Mark> axisMarks(const LayerQuery& query) {
  if (query.dimension < 3) return {};
  SeamAxes axes = seamAxes(query.objective, query.frame, query.budget);
  std::vector<Mark> marks{{"crossings", onGraph, Role::Kink, std::move(axes.crossings), -1, Stroke::Bold}};
  if (axes.handles.lines.empty()) return marks;
  marks.push_back({"handles", onGraph, Role::Envelope, std::move(axes.handles), -1, Stroke::Bold});
  marks.push_back(
      caption("handle caption", Role::Envelope, "", "A switch vanishes on this curve without changing sign"));
  return marks;
}

/// The cells of the probe's piece that hang together with it.
Raster regionOf(const LayerQuery& query) {
  const std::shared_ptr<const Tiling> tiling = tilingOf(query);
  const Raster& pieces = tiling->raster;
  const auto own = static_cast<float>(PieceNumbers(tiling->numbers).at(query.point));
  const Scale scale{query.slice.size()};
  std::vector<int> waiting;
  double least = 3.0 / pieces.columns;
  for (int index = 0; index < std::ssize(pieces.values); ++index) {
    const double distance =
        pieces.values[index] == own ? scale.distance(cellCentre(pieces, index), query.point) : infinity;
    if (distance < least) std::tie(least, waiting) = std::pair(distance, std::vector{index});
  }
  Raster region = pieces;
  std::ranges::fill(region.values, 0);
  while (!waiting.empty()) {
    const int index = waiting.back();
    waiting.pop_back();
    if (region.values[index] > 0 || pieces.values[index] != own) continue;
    region.values[index] = 0.7F;
    for (const int next : beside(pieces, index, true)) waiting.push_back(next);
  }
  return region;
}

std::string nameOf(const LocalGeometry& geometry, int variables) {
  if (geometry.dimension == variables) return "region";
  return std::array{"point", "curve", "surface"}.at(geometry.dimension);
}

/// What the flow does on the stratum, if first order tells.
std::string passageOf(const LocalGeometry& geometry) {
  if (geometry.stratum.codimension() == 0) return "";
  switch (geometry.obstacle) {
    case Obstacle::None: return geometry.dimension == 0 ? "stops" : "slides";
    case Obstacle::Crossed: return "crosses";
    case Obstacle::Ridge: return "leaves";
    default: return "";
  }
}

/// Zero if only rounding keeps it from that.
double valueAtProbe(const LayerQuery& query) {
  const Rounded value = arrangementOf(query)->valueAt(computedSite(query.point));
  return sameValue(value, Rounded(0.0)) ? 0 : query.objective.value(query.point);
}

std::vector<Mark> selectionMarks(const LayerQuery& query) {
  const LocalGeometry geometry = probeGeometry(query);
  std::vector<Mark> marks = stratumMarks(query, geometry, "stratum", Role::Probe);
  if (geometry.dimension == query.dimension)
    marks.push_back({"stratum", spacesOf(query), Role::Probe, regionOf(query)});
  // Where a seam is singular, the manifold at hand is a neighbour's, and so are its formulas.
  const bool known = geometry.dimension > 0 && geometry.dimension == geometry.stratum.dimension();
  const std::string here = geometry.dimension > 0 ? R"(\ \ \mathrm{here})" : "";
  const std::string value = known ? valueTex(geometry.stratum) : roundedText(valueAtProbe(query), 4) + here;
  const std::string equations = known ? equationsTex(geometry.stratum) : "";
  const std::string tex =
      value.empty() ? equations : "f = " + value + (equations.empty() ? "" : "\\ \\ \\mathrm{on}\\ \\ " + equations);
  const std::string passage = passageOf(geometry);
  marks.push_back(caption("stratum caption", Role::Probe, tex,
                          fmt::format("(a {} of dimension {}{})", nameOf(geometry, query.dimension), geometry.dimension,
                                      passage.empty() ? "" : ", where the flow " + passage)));
  return marks;
}

Facts facts(const LayerQuery& query) {
  const LocalGeometry geometry = probeGeometry(query);
  Facts facts = formulaFacts(geometry.stratum);
  facts.insert(facts.begin(), {"dimension", static_cast<double>(geometry.dimension)});
  facts.push_back({"flow", passageOf(geometry)});
  return {{"stratum", std::move(facts)}};
}

}  // namespace

OptionalLayer strataLayer() {
  return {.name = "strata",
          .title = "Strata",
          .meaning = "The smooth pieces, what the flow does at each kink, and the formula of f where the probe is.",
          .role = Role::Tangent,
          .parts = {{usesSlice, pieceMarks}, {0, axisMarks}, {usesProbe | usesSlice, selectionMarks}},
          .facts = facts};
}

}  // namespace crease
