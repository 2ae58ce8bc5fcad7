#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"

namespace crease {
namespace {

std::vector<Mark> marks(const LayerQuery& query) {
  constexpr int gaps = 6;
  Box slopes;
  double turn = 0;
  try {
    const std::unique_ptr<Germ> germ = query.objective.germAt(Site::at(query.point));
    slopes = Box::around(germ->clarke().vertices);
    turn = (germ->toward({{Vec::UnitX()}}).gradient - germ->toward({{-Vec::UnitX()}}).gradient).x();
  } catch (const DomainError&) {
    return {};  // The probe says why.
  }
  const Vec centre = lifted(query.objective, query.point);
  const double reach = 0.17 * query.frame.box.size().x();
  const auto line = [&](double share) {
    const Vec arm = reach * Vec(1, 0, std::lerp(slopes.lo.x(), slopes.hi.x(), share));
    return std::vector<Vec>{centre - arm, centre + arm};
  };
  if (slopes.size().x() == 0) return {{"tangent", onGraph, Role::Clarke, Curves{{line(0)}}, -1, Stroke::Faint}};

  Curves fan;
  for (int gap = 0; gap <= gaps; ++gap) fan.lines.push_back(line(1.0 * gap / gaps));
  const Region wedges{{{centre, line(0)[0], line(1)[0]}, {centre, line(0)[1], line(1)[1]}}};
  return {
      {"fan", onGraph, Role::Clarke, wedges, -1, Stroke::Faint},
      {"fan lines", onGraph, Role::Clarke, std::move(fan), -1, Stroke::Faint},
      caption("fan caption", Role::Clarke, "",
              turn > 0 ? "Each subgradient is the slope of a line of the fan, which supports f here to first order."
                       : "Each subgradient is the slope of a line of the fan. At a concave corner none supports f.")};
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
