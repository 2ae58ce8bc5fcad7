#include "engine/calculus/goldstein.h"
#include "engine/basics/text.h"
#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"

namespace crease {
namespace {

std::vector<Mark> marks(const LayerQuery& query) {
  const Objective& f = query.objective;
  const double delta = query.scales.at("delta");
  const GoldsteinSet set = goldsteinSet(f, query.point, delta, query.budget);
  Curves rim{{circle(query.point, delta)}};
  for (Vec& point : rim.lines.front()) point = lifted(f, point);
  std::vector<Mark> marks{{"ball", onMap | onGraph, Role::Goldstein, std::move(rim)},
                          {"goldstein", inGradientSpace, Role::Goldstein, ConvexSet{set.vertices, set.curved}}};
  const auto say = [&](const std::string& tex, const std::string& text) {
    marks.push_back({"goldstein caption", inGradientSpace, Role::Goldstein,
                     Caption{tex, text + (set.complete ? "" : " (search cut short)")}});
  };
  if (set.minNorm.isZero(0)) {
    say("0 ∈ ∂_{δ}f", "so the probe is Goldstein stationary");
    return marks;
  }
  const Vec step = query.point - delta * set.minNorm.normalized();
  marks.push_back({"goldstein step", onMap | onGraph, Role::Goldstein, Arrow{lifted(f, query.point), lifted(f, step)}});
  marks.push_back({"goldstein min-norm", inGradientSpace, Role::Goldstein, Dots{{set.minNorm}}});
  marks.push_back({"goldstein label", inGradientSpace, Role::Goldstein, Label{set.minNorm, "g_{δ}"}});
  say("δ‖g_{δ}‖ = " + roundedText(delta * set.minNorm.norm(), 3),
      "is promised; the step drops " + roundedText(f.value(query.point) - f.value(step), 3));
  return marks;
}

}  // namespace

OptionalLayer goldsteinLayer() {
  return {"goldstein",     "Goldstein set",      "The hull of all subgradients within δ, and the step that it gives.",
          Role::Goldstein, {{usesProbe, marks}}, {"delta"}};
}

}  // namespace crease
