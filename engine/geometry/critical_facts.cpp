#include <algorithm>

#include "engine/geometry/critical.h"

namespace crease {
namespace {

template <class Item, class Describe>
std::vector<Facts> each(const std::vector<Item>& items, const Describe& describe) {
  std::vector<Facts> groups(items.size());
  std::ranges::transform(items, groups.begin(), describe);
  return groups;
}

Facts curveFacts(const CriticalCurve& curve) {
  return {{"value", curve.value}, {"closed", curve.points.front() == curve.points.back()}, {"points", curve.points}};
}

Facts regionFacts(const CriticalRegion& region) {
  return {{"value", region.value},
          {"dimension", static_cast<double>(region.dimension)},
          {"point", region.point},
          {"lo", region.bounds.lo},
          {"hi", region.bounds.hi}};
}

Facts placeFacts(const CriticalPoint& point) { return {{"point", point.site.point}, {"value", point.value}}; }

Facts pointFacts(const CriticalPoint& point) {
  Facts facts = placeFacts(point);
  facts.push_back({"kind", std::string(nameOf(point.kind))});
  return facts;
}

}  // namespace

std::vector<double> Critical::values() const {
  std::vector<double> all;
  all.reserve(points.size() + curves.size() + regions.size());
  for (const CriticalPoint& point : points) all.push_back(point.value);
  for (const CriticalCurve& curve : curves) all.push_back(curve.value);
  for (const CriticalRegion& region : regions) all.push_back(region.value);
  std::ranges::sort(all);
  const auto same = [](double a, double b) { return std::abs(a - b) <= 1e-13 * std::abs(a); };
  all.erase(std::unique(all.begin(), all.end(), same), all.end());
  return all;
}

Facts factsOf(const Critical& critical) {
  return {{"points", each(critical.points, pointFacts)},
          {"curves", each(critical.curves, curveFacts)},
          {"regions", each(critical.regions, regionFacts)},
          {"spurious", each(critical.spurious.points, placeFacts)},
          {"spurious_curves", each(critical.spurious.curves, curveFacts)},
          {"spurious_regions", each(critical.spurious.regions, regionFacts)},
          {"values", critical.values()},
          {"complete", critical.complete}};
}

}  // namespace crease
