#include <fmt/format.h>

#include <algorithm>

#include "engine/geometry/plateaus.h"
#include "engine/layers/geometry/common.h"
#include "engine/layers/shown_run.h"

namespace crease {
namespace {

constexpr size_t mostLabelled = 2;
constexpr size_t mostValues = 60;

struct Look {
  CriticalKind kind;
  Glyph glyph;
  std::string_view symbol;
  std::string_view one;
  std::string_view several;
};

constexpr std::array looks{
    Look{CriticalKind::Minimum, Glyph::Down, "▼", "minimum", "minima"},
    Look{CriticalKind::Maximum, Glyph::Up, "▲", "maximum", "maxima"},
    Look{CriticalKind::StrictSaddle, Glyph::Square, "■", "strict saddle", "strict saddles"},
    Look{CriticalKind::ActiveStrictSaddle, Glyph::Diamond, "◆", "active strict saddle", "active strict saddles"},
    Look{CriticalKind::Other, Glyph::Circle, "○", "other critical point", "other critical points"}};

std::string upright(std::string_view words) {
  std::string tex = "\\mathrm{";
  for (const char letter : words) tex += letter == ' ' ? "\\ " : std::string(1, letter);
  return tex + "}";
}

void count(std::string& list, size_t number, std::string_view one, std::string_view several,
           std::string_view symbol = "") {
  if (number > 0)
    list += fmt::format("{}{}{}{} {}", list.empty() ? "" : ", ", symbol, symbol.empty() ? "" : " ", number,
                        number == 1 ? one : several);
}

Curves curvesOf(const CriticalSets& sets, int dimension) {
  Curves curves;
  for (const CriticalCurve& curve : sets.curves) {
    for (Vec& point : curves.lines.emplace_back(curve.points)) point = atHeight(point, curve.value, dimension);
  }
  for (const CriticalRegion& region : sets.regions) {
    if (dimension == 1)
      curves.lines.push_back(
          {atHeight(region.bounds.lo, region.value, 1), atHeight(region.bounds.hi, region.value, 1)});
  }
  return curves;
}

void addPoints(const Critical& critical, int dimension, std::vector<Mark>& marks, std::string& summary) {
  const bool labelled = critical.points.size() <= mostLabelled;
  for (const Look& look : looks) {
    Dots dots{{}, look.glyph};
    for (const CriticalPoint& point : critical.points) {
      if (point.kind != look.kind) continue;
      dots.points.push_back(atHeight(point.site.point, point.value, dimension));
      const std::string_view name = look.kind == CriticalKind::Other ? "critical" : look.one;
      if (labelled)
        marks.push_back({"kind", dimension == 2 ? unsigned{onMap} : inDomain, Role::Critical,
                         Label{dots.points.back(), upright(name)}});
    }
    count(summary, dots.points.size(), look.one, look.several, look.symbol);
    marks.push_back({std::string(nameOf(look.kind)), inDomain, Role::Critical, std::move(dots)});
  }
}

void addSpurious(const CriticalSets& spurious, int dimension, std::vector<Mark>& marks) {
  if (spurious.empty()) return;
  Dots crosses{{}, Glyph::Cross};
  for (const CriticalPoint& point : spurious.points)
    crosses.points.push_back(atHeight(point.site.point, point.value, dimension));
  marks.push_back({"spurious points", inDomain, Role::ChainRule, std::move(crosses)});
  marks.push_back({"spurious curves", inDomain, Role::ChainRule, curvesOf(spurious, dimension), -1, Stroke::Dashed});
  for (const CriticalRegion& region : spurious.regions)
    marks.push_back({"spurious region", onGraph, Role::ChainRule, Region{region.tiles}});
  marks.push_back(caption("spurious caption", Role::ChainRule, "", "Critical for the formal chain rule only"));
}

std::vector<Mark> marks(const LayerQuery& query) {
  const std::shared_ptr<const Critical> critical = criticalOf(query);
  std::vector<Mark> marks{
      {"critical curves", inDomain, Role::Critical, curvesOf(*critical, query.dimension), -1, Stroke::Bold}};
  for (const CriticalRegion& region : critical->regions) {
    if (query.dimension == 3) marks.push_back({"critical region", onGraph, Role::Critical, Region{region.tiles}});
  }
  std::string summary;
  addPoints(*critical, query.dimension, marks, summary);
  count(summary, critical->curves.size(), "critical curve", "critical curves");
  count(summary, critical->regions.size(), "critical region", "critical regions");
  if (summary.empty()) summary = critical->complete ? "No critical point in the box" : "No critical point found";
  marks.push_back(
      caption("critical caption", Role::Remark, "", summary + (critical->complete ? "" : " (search cut short)")));
  addSpurious(critical->spurious, query.dimension, marks);
  return marks;
}

/// The critical values, across the whole chart.
std::vector<Mark> valueMarks(const LayerQuery& query) {
  const std::vector<double> values = criticalOf(query)->values();
  double length = 0;
  for (const auto& run : query.runs) length = std::max(length, std::ceil(run->positions.back()));
  if (length == 0 || values.size() > mostValues) return {};
  Curves lines;
  for (const double value : values) lines.lines.push_back({Vec(0, value, 0), Vec(length, value, 0)});
  return {{"critical values", onChart, Role::Critical, std::move(lines), -1, Stroke::Faint}};
}

/// Plateaus are tinted where f has their value.
std::vector<Mark> regionMarks(const LayerQuery& query) {
  const std::shared_ptr<const Critical> critical = criticalOf(query);
  if (query.dimension == 1 || critical->regions.empty()) return {};
  const std::shared_ptr<const Arrangement> arrangement = arrangementOf(query);
  const double cost = 10 * query.objective.cost();
  Raster raster =
      rasterOver(query, query.quick ? 64 : static_cast<int>(std::clamp(std::sqrt(5e8 / cost), 64.0, 400.0)));
  query.budget.spend(query.quick ? probeOperations : cost * static_cast<double>(raster.values.size()));
  for (int index = 0; index < std::ssize(raster.values); ++index) {
    const Site site = Site::at(cellCentre(raster, index));
    const Rounded value = arrangement->valueAt(site);
    const bool flat = std::ranges::any_of(critical->regions, [&](const CriticalRegion& region) {
      return sameValue(value, Rounded(region.value)) &&
             region.bounds.grown(query.frame.box.size() / 32).contains(site.point);
    });
    raster.values[index] = flat && arrangement->allows(site) ? 0.6F : 0;
  }
  return {{"plateaus", spacesOf(query), Role::Critical, std::move(raster)}};
}

Facts facts(const LayerQuery& query) { return {{"critical", factsOf(*criticalOf(query))}}; }

}  // namespace

OptionalLayer criticalLayer() {
  return {.name = "critical",
          .title = "Critical points",
          .meaning = "Every point of the box with 0 ∈ ∂f, by its kind, and the critical values on the chart.",
          .role = Role::Critical,
          .parts = {{usesSlice, regionMarks}, {0, marks}, {usesRuns, valueMarks}},
          .facts = facts};
}

}  // namespace crease
