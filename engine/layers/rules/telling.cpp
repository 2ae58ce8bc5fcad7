#include "engine/layers/rules/telling.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/text.h"

namespace crease {
namespace {

/// No two of the points that it keeps are nearer than a small share of their extent.
std::vector<Vec> spaced(const std::vector<Vec>& points) {
  std::vector<Vec> kept;
  if (points.empty()) return kept;
  const Vec extent = Box::around(points).size();
  const double spacing = (extent.minCoeff() > 0 ? 0.1 : 0.04) * largest(extent);
  for (const Vec& point : points) {
    if (std::ranges::none_of(kept, [&](const Vec& known) { return (known - point).stableNorm() < spacing; }))
      kept.push_back(point);
  }
  return kept;
}

}  // namespace

Setting reluSlopeOption() { return {"relu-slope", "0", "What backpropagation takes for relu'(0), from 0 to 1."}; }

double reluSlopeOf(const LayerQuery& query) {
  const std::string& text = query.options.at("relu-slope");
  const double slope = parseNumber(text, "relu-slope");
  if (slope < 0 || slope > 1) throw InputError(fmt::format("The option relu-slope must be from 0 to 1: not {}.", text));
  return slope;
}

Facts setFacts(const Subdifferential& set) {
  return {{"vertices", set.vertices}, {"exact", set.exact}, {"curved", set.curved}};
}

Facts limitFacts(const LimitingGradients& limits) {
  return {{"points", limits.points}, {"traced", spaced(limits.traced)}, {"complete", limits.complete}};
}

std::vector<Mark> limitMarks(const std::string& id, Role role, const LimitingGradients& limits, Glyph glyph,
                             const std::string& tex, const std::string& what) {
  Dots dots{spaced(limits.traced), glyph};
  dots.points.insert(dots.points.end(), limits.points.begin(), limits.points.end());
  const size_t count = limits.points.size();
  const std::string text = limits.traced.empty() ? fmt::format("holds {}{} {}{}", limits.complete ? "" : "at least ",
                                                               count, what, count == 1 ? "" : "s")
                                                 : fmt::format("holds a continuum of {}s", what);
  return {{id, inGradientSpace, role, std::move(dots)}, caption(id + " caption", role, tex, text)};
}

Vec arrowTip(const LayerQuery& query, const Vec& direction, double share) {
  const Vec unit = direction.stableNormalized();
  const int count = query.dimension;
  return query.point + share * unit / unit.head(count).cwiseQuotient(query.frame.box.size().head(count)).stableNorm();
}

void append(std::vector<Mark>& marks, std::vector<Mark> more) { std::ranges::move(more, std::back_inserter(marks)); }

}  // namespace crease
