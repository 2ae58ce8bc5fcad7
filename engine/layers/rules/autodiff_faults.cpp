#include "engine/calculus/rules/autodiff_faults.h"

#include "engine/landscape/polylines.h"
#include "engine/layers/rules/telling.h"

namespace crease {
namespace {

AutodiffFaults faultsOf(const LayerQuery& query) {
  const bool coarse = query.quick && query.dimension > 1;
  const int halvings = query.dimension == 1 ? 14 : coarse ? 5 : 8;
  AutodiffFaults faults = autodiffFaults(query.problem, query.slice, reluSlopeOf(query), halvings, query.budget);
  if (coarse && !faults.impossible) askForMore(query);
  return faults;
}

bool foundAny(const AutodiffFaults& faults) {
  return !faults.points.empty() || !faults.segments.empty() || !faults.patches.empty();
}

std::string summaryOf(const AutodiffFaults& faults, int dimension) {
  if (faults.impossible) return "Backpropagation gives a subgradient everywhere";
  const std::string ending = faults.complete ? "" : " (search cut short)";
  if (foundAny(faults)) return "Here backpropagation gives no subgradient" + ending;
  return std::string("No fault of backpropagation was found in the ") + (dimension == 3 ? "slice" : "box") + ending;
}

Region regionOf(const std::vector<Box>& patches, int across) {
  Region region;
  for (const Box& patch : patches) {
    const Vec side = patch.size()[across] * Vec::Unit(across);
    region.polygons.push_back({patch.lo, patch.lo + side, patch.hi, patch.hi - side});
  }
  return region;
}

std::vector<Mark> marks(const LayerQuery& query) {
  AutodiffFaults faults = faultsOf(query);
  for (Vec& point : faults.points) point = lifted(query.objective, point);
  for (Segment& segment : faults.segments) {
    for (Vec& end : segment) end = lifted(query.objective, end);
  }
  const Range& heights = query.frame.heights;
  const Vec extent = atHeight(query.frame.box.size(), heights.hi - heights.lo, query.dimension);
  return {{"fault patches", inDomain, Role::Warning, regionOf(faults.patches, axesOf(query.slice).first)},
          {"fault curves", inDomain, Role::Warning, joinSegments(faults.segments, extent), -1, Stroke::Bold},
          {"fault points", inDomain, Role::Warning, Dots{faults.points, Glyph::Cross}},
          caption("fault caption", foundAny(faults) ? Role::Warning : Role::Remark, "",
                  summaryOf(faults, query.dimension))};
}

Facts facts(const LayerQuery& query) {
  const AutodiffFaults faults = faultsOf(query);
  std::vector<Facts> curves;
  for (const std::vector<Vec>& line : joinSegments(faults.segments, query.frame.box.size()).lines)
    curves.push_back({{"points", line}});
  const auto [across, up] = axesOf(query.slice);
  double share = 0;
  for (const Box& patch : faults.patches)
    share += patch.size()[across] / query.slice.size()[across] * (patch.size()[up] / query.slice.size()[up]);
  return {{"autodiff_faults", Facts{{"relu_slope", reluSlopeOf(query)},
                                    {"points", faults.points},
                                    {"curves", curves},
                                    {"slice_share", std::min(share, 1.0)},
                                    {"impossible", faults.impossible},
                                    {"complete", faults.complete}}}};
}

}  // namespace

OptionalLayer autodiffFaultsLayer() {
  return {.name = "autodiff-faults",
          .title = "Faults of backpropagation",
          .meaning = "The places where backpropagation returns a vector that is no subgradient.",
          .role = Role::Warning,
          .parts = {{usesSlice, marks}},
          .options = {reluSlopeOption()},
          .facts = facts};
}

}  // namespace crease
