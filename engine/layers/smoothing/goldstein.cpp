#include "engine/calculus/goldstein.h"
#include "engine/basics/text.h"
#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"
#include "engine/layers/smoothing/smoothing.h"

namespace crease {
namespace {

using namespace smoothing;

/// It is a part of its own, so that a ball that reaches a hole can still be made smaller.
std::vector<Mark> ballMarks(const LayerQuery& query) {
  const double delta = query.scales.at("delta");
  Vec outward = (query.slice.size().array() > 0).cast<double>().matrix().normalized();
  if (!query.frame.box.contains(query.point + delta * outward)) outward = -outward;
  const Vec grip = lifted(query.objective, query.point + delta * outward);
  const auto resize = [centre = query.point, dimension = query.dimension](const Vec& to) {
    return Edit{Edit::Target::Scale, "delta", roundedText((lowered(to, dimension) - centre).norm(), 3)};
  };
  std::vector<Mark> marks = outlineMarks(query, "ball", Role::Goldstein, delta);
  marks.push_back({"ball handle", inDomain, Role::Goldstein, Handle{grip, resize}});
  marks.push_back({"ball label", query.dimension == 1 ? onGraph : onMap, Role::Goldstein, Label{grip, "δ"}});
  return marks;
}

std::vector<Mark> setMarks(const LayerQuery& query) {
  const Objective& f = query.objective;
  const double delta = query.scales.at("delta");
  const GoldsteinSet set = goldsteinSet(f, query.point, delta, query.budget);
  if (!set.complete) askForMore(query);
  std::vector<Mark> marks{{"goldstein", inGradientSpace, Role::Goldstein, ConvexSet{set.vertices, set.curved}}};
  append(marks, unionMarks(query, set, delta));
  const auto say = [&](const std::string& tex, const std::string& text) {
    marks.push_back(
        caption("goldstein caption", Role::Goldstein, tex, text + (set.complete ? "" : " (search cut short)")));
  };
  if (set.minNorm.isZero(0)) {
    say("0 ∈ ∂_{δ}f", set.nearStationarity > 1e-6 * query.frame.slope
                          ? "though no subgradient in the ball is shorter than " + roundedText(set.nearStationarity, 3)
                          : "and the ball holds a stationary point");
    return marks;
  }
  const Vec step = query.point - delta * set.minNorm.normalized();
  marks.push_back({"goldstein step", inDomain, Role::Goldstein, Arrow{lifted(f, query.point), lifted(f, step)}});
  marks.push_back({"goldstein min-norm", inGradientSpace, Role::Goldstein, Dots{{set.minNorm}}});
  marks.push_back({"goldstein label", inGradientSpace, Role::Goldstein, Label{set.minNorm, "g_{δ}"}});
  say("δ‖g_{δ}‖ = " + roundedText(delta * set.minNorm.norm(), 3),
      "is promised; the step drops " + roundedText(f.value(query.point) - f.value(step), 3));
  return marks;
}

}  // namespace

OptionalLayer goldsteinLayer() {
  return {"goldstein",
          "Goldstein set",
          "The hull of all subgradients within δ, and the step that it gives.",
          Role::Goldstein,
          {{0, bandMarks}, {usesProbe | usesSlice, setMarks}, {usesProbe | usesSlice, ballMarks}},
          {"delta"}};
}

}  // namespace crease
