#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"

namespace crease {
namespace {

/// The lines through `centre` with slopes in that range, and the two wedges that they sweep.
std::vector<Mark> fanMarks(const Frame& frame, const Vec& centre, const Range& slopes) {
  constexpr int gaps = 6;
  constexpr int partsOfGap = 6;
  // The graph is about three times as wide as it is high, and the lines should look equally long.
  const double diagonal = 3 * (frame.heights.hi - frame.heights.lo) / frame.box.size().x();
  const auto line = [&](double slope) {
    const Vec arm = 0.16 * frame.box.size().x() / std::hypot(1, slope / diagonal) * Vec(1, 0, slope);
    return std::vector<Vec>{centre - arm, centre + arm};
  };
  if (slopes.lo == slopes.hi) return {{"tangent", onGraph, Role::Clarke, Curves{{line(slopes.lo)}}, -1, Stroke::Faint}};

  Curves fan;
  Region wedges;
  wedges.polygons.assign(2, {centre});
  for (int part = 0; part <= gaps * partsOfGap; ++part) {
    const double angle =
        std::lerp(std::atan(slopes.lo / diagonal), std::atan(slopes.hi / diagonal), 1.0 * part / (gaps * partsOfGap));
    const std::vector<Vec> ends = line(diagonal * std::tan(angle));
    for (const int side : {0, 1}) wedges.polygons[side].push_back(ends[side]);
    if (part % partsOfGap == 0) fan.lines.push_back(ends);
  }
  return {{"fan", onGraph, Role::Clarke, std::move(wedges), -1, Stroke::Faint},
          {"fan lines", onGraph, Role::Clarke, std::move(fan), -1, Stroke::Faint}};
}

std::vector<Mark> marks(const LayerQuery& query) {
  try {
    const std::unique_ptr<Germ> germ = query.objective.germAt(Site::at(query.point));
    const Box set = Box::around(germ->clarke().vertices);
    std::vector<Mark> marks = fanMarks(query.frame, lifted(query.objective, query.point), {set.lo.x(), set.hi.x()});
    if (set.size().x() == 0) return marks;
    const bool valley = germ->toward({{Vec::UnitX()}}).gradient.x() > germ->toward({{-Vec::UnitX()}}).gradient.x();
    marks.push_back(caption("fan caption", Role::Clarke, "",
                            valley ? "The lines whose slopes are subgradients support f here, to first order."
                                   : "At a concave corner, no line whose slope is a subgradient supports f."));
    return marks;
  } catch (const DomainError&) {
    return {};  // The probe says why.
  }
}

}  // namespace

OptionalLayer fanLayer() {
  return {.name = "fan",
          .title = "Fan of lines",
          .meaning = "With one variable, the lines through the probe whose slopes are subgradients.",
          .role = Role::Clarke,
          .parts = {{usesProbe, marks}},
          .automatic = [](const Problem& problem) { return problem.dimension == 1; }};
}

}  // namespace crease
