#include "engine/calculus/rules/derivatives.h"

#include "engine/basics/text.h"
#include "engine/calculus/rules/expansion.h"
#include "engine/calculus/rules/minkowski.h"
#include "engine/layers/rules/telling.h"

// The polar plot has the unit circle of directions as its zero: slopes that rise lie outside it, those that fall
// inside.
namespace crease {
namespace {

constexpr double polarSwing = 0.7;  ///< How far from the zero circle the greatest slope is drawn.
const char* const directionalTex = "f′(x; d)";
const char* const clarkeTex = "f°(x; d)";

Mark plotted(const std::string& id, Role role, Shape shape, Stroke stroke = Stroke::Solid) {
  return {"derivatives " + id, onPlot, role, std::move(shape), -1, stroke, "derivatives"};
}

/// So many directions around the plane of the map, or the two of a line.
std::vector<Derivatives> around(const LayerQuery& query, Germ& germ, const Subdifferential& clarke, int count) {
  const auto [across, up] = axesOf(query.slice);
  if (query.dimension == 1) count = 2;
  std::vector<Derivatives> rates;
  for (int at = 0; at < count; ++at) {
    const double angle = 2 * std::numbers::pi * at / count;
    const Vec direction = std::cos(angle) * Vec::Unit(across) + std::sin(angle) * Vec::Unit(up);
    query.budget.spend(20 * query.objective.cost() + static_cast<double>(clarke.vertices.size()));
    rates.push_back(derivativesAlong(germ, clarke, (direction.array().abs() < 1e-15).select(0, direction)));
  }
  return rates;
}

std::vector<Mark> oneSided(const std::vector<Derivatives>& rates) {
  std::vector<Mark> marks{plotted("plot", Role::Remark, Plot{"Directional derivatives", "d", "\\text{slope}"})};
  const auto draw = [&](const std::string& id, Role role, double Derivatives::* rate, Stroke stroke) {
    const std::vector<Vec> ends{{-1, rates[1].*rate, 0}, {1, rates[0].*rate, 0}};
    marks.push_back(plotted(id, role, Curves{{{ends[0], Vec::Zero(), ends[1]}}}, stroke));
    marks.push_back(plotted(id + " ends", role, Dots{ends}));
  };
  draw("directional", Role::Frechet, &Derivatives::directional, Stroke::Solid);
  draw("clarke", Role::Clarke, &Derivatives::clarke, Stroke::Dashed);
  for (const Derivatives& rate : rates) {
    const double side = rate.direction.x();
    const std::string slope = roundedText(rate.directional, 3);
    const std::string bound = roundedText(rate.clarke, 3);
    marks.push_back(plotted("value " + exactText(side), Role::Frechet,
                            Label{{side, rate.directional, 0}, (slope == bound ? "f′ = f° = " : "f′ = ") + slope}));
    if (slope != bound)
      marks.push_back(
          plotted("bound " + exactText(side), Role::Clarke, Label{{side, rate.clarke, 0}, "f° = " + bound}));
  }
  return marks;
}

std::vector<Mark> polarGrid(const LayerQuery& query, double scale) {
  const auto [across, up] = axesOf(query.slice);
  const auto axisName = [](int axis) { return std::string("d_{") + "xyz"[axis] + "}"; };
  const Vec corner(1.9, 1.9, 0);
  // Axes with no names get no numbers. Here only the rings measure anything.
  std::vector<Mark> marks{
      plotted("plot", Role::Remark, Plot{"Directional derivatives", "", "", Box{-corner, corner}, true})};
  for (const int axis : {0, 1}) {
    const Vec tip = corner.x() * Vec::Unit(axis);
    const std::string name = axisName(axis == 0 ? across : up);
    marks.push_back(plotted(name, Role::Remark, Arrow{-tip, tip}, Stroke::Faint));
    marks.push_back(plotted(name + " label", Role::Remark, Label{0.97 * tip, name}));
  }
  const double tick = roundNumbers(0, scale, 4).back();
  for (const int side : {0, 1, -1}) {
    const double radius = 1 + side * polarSwing * tick / scale;
    const std::string id = "ring " + std::to_string(side);
    marks.push_back(
        plotted(id, Role::Remark, Curves{{circle(Vec::Zero(), radius)}}, side == 0 ? Stroke::Solid : Stroke::Faint));
  }
  const std::string slope = roundedText(tick, 3);
  marks.push_back(plotted("rings", Role::Remark, Caption{"-" + slope + ",\\ 0,\\ " + slope, "are the rings' slopes"}));
  return marks;
}

std::vector<Mark> polar(const LayerQuery& query, const std::vector<Derivatives>& rates) {
  const auto [across, up] = axesOf(query.slice);
  double scale = 0;
  for (const Derivatives& rate : rates) scale = std::max({scale, std::abs(rate.directional), std::abs(rate.clarke)});
  if (!(scale > 1e-300)) scale = 1;
  const auto place = [&](const Derivatives& rate, double slope) -> Vec {
    return (1 + polarSwing * slope / scale) * Vec(rate.direction[across], rate.direction[up], 0);
  };
  std::vector<Vec> directional;
  std::vector<Vec> clarke;
  std::vector<Vec> falling;  // Out along the zero circle, and back along the slopes below it.
  for (size_t at = 0; at <= rates.size(); ++at) {
    const Derivatives& rate = rates[at % rates.size()];
    directional.push_back(place(rate, rate.directional));
    clarke.push_back(place(rate, rate.clarke));
    falling.push_back(place(rate, 0));
    falling.insert(falling.begin(), place(rate, std::min(rate.directional, 0.0)));
  }
  const Derivatives& lowest = *std::ranges::min_element(rates, {}, &Derivatives::directional);
  const Derivatives& highest = *std::ranges::max_element(rates, {}, &Derivatives::clarke);
  std::vector<Mark> marks = polarGrid(query, scale);
  append(marks, {plotted("descent", Role::Frechet, Region{{falling}}),
                 plotted("directional", Role::Frechet, Curves{{directional}}),
                 plotted("clarke", Role::Clarke, Curves{{clarke}}, Stroke::Dashed),
                 plotted("directional label", Role::Frechet, Label{place(lowest, lowest.directional), "f′"}),
                 plotted("clarke label", Role::Clarke, Label{place(highest, highest.clarke), "f°"})});
  return marks;
}

Mark comparison(const std::vector<Derivatives>& rates, const Subdifferential& clarke, int dimension) {
  double gap = 0;
  for (const Derivatives& rate : rates) gap = std::max(gap, rate.clarke - rate.directional);
  const bool equal = gap <= 1e-12 * reachOf(clarke.vertices);
  return caption("derivatives caption", Role::Frechet,
                 std::string(directionalTex) + (equal ? " = " : " < ") + clarkeTex,
                 !equal          ? "for some d: f is not regular here"
                 : dimension < 3 ? "for all d: f is regular here"
                                 : "for all d in the slice");
}

std::vector<Mark> marks(const LayerQuery& query) {
  const Expansion local(query.problem, query.point);
  const Subdifferential clarke = local.germ->clarke();
  const std::vector<Derivatives> rates = around(query, *local.germ, clarke, 360);
  std::vector<Mark> marks = query.dimension == 1 ? oneSided(rates) : polar(query, rates);
  marks.push_back(comparison(rates, clarke, query.dimension));
  append(marks, limitMarks("limits", Role::Frechet, limitingGradients(local.first, local.values, query.dimension, true),
                           Glyph::Diamond, "∂_{\\mathrm{B}}f", "limiting gradient"));
  return marks;
}

Facts facts(const LayerQuery& query) {
  const Expansion local(query.problem, query.point);
  std::vector<Facts> rates;
  for (const Derivatives& rate : around(query, *local.germ, local.germ->clarke(), 8))
    rates.push_back({{"direction", rate.direction}, {"directional", rate.directional}, {"clarke", rate.clarke}});
  return {{"derivatives", rates},
          {"limiting_gradients", limitFacts(limitingGradients(local.first, local.values, query.dimension, true))}};
}

}  // namespace

OptionalLayer derivativesLayer() {
  return {.name = "derivatives",
          .title = "Directional derivatives",
          .meaning = "The slope in each direction, Clarke's bound on it, and the limits of nearby gradients.",
          .role = Role::Frechet,
          .parts = {{usesProbe | usesSlice, marks}},
          .facts = facts};
}

}  // namespace crease
