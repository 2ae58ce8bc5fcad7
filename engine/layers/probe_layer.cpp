#include <fmt/format.h>

#include "engine/basics/text.h"
#include "engine/layers/layers.h"

namespace crease {
namespace {

std::string shapeOf(const Subdifferential& set) {
  if (set.curved) return "is a curved set";
  const size_t count = set.vertices.size();
  const std::string shape = count == 1   ? "a point"
                            : count == 2 ? "a segment"
                            : count == 3 ? "a triangle"
                                         : fmt::format("a polygon with {} vertices", count);
  return (set.exact ? "is " : "holds at least ") + shape;
}

}  // namespace

std::vector<Mark> probeMarks(const Objective& objective, const Vec& probe) {
  std::vector<Mark> marks;
  marks.push_back({"probe", onMap | onGraph, Role::Probe, Handle{Vec(probe.x(), probe.y(), objective.value(probe))}});
  marks.push_back({"origin", inGradientSpace, Role::Origin, Dots{{Vec::Zero()}}});
  try {
    const Subdifferential set = objective.germAt(Site::at(probe))->clarke();
    const bool stationary = set.minNorm.isZero(0);
    marks.push_back({"clarke", inGradientSpace, Role::Clarke, ConvexSet{set.vertices, set.curved}});
    if (!stationary)
      marks.push_back({"min-norm arrow", inGradientSpace, Role::MinNorm, Arrow{Vec::Zero(), set.minNorm}});
    marks.push_back({"min-norm", inGradientSpace, Role::MinNorm, Dots{{set.minNorm}}});
    marks.push_back({"clarke caption", inGradientSpace, Role::Clarke,
                     Caption{"∂f" + pointText(coordinatesOf(probe, 2), 4), shapeOf(set)}});
    marks.push_back({"min-norm caption", inGradientSpace, Role::MinNorm,
                     stationary
                         ? Caption{"0 ∈ ∂f", "so the probe is stationary"}
                         : Caption{"g = " + pointText(coordinatesOf(set.minNorm, 2), 3), "has the minimum norm"}});
    if (!stationary) marks.push_back({"min-norm label", inGradientSpace, Role::MinNorm, Label{set.minNorm, "g"}});
  } catch (const DomainError& error) {
    marks.push_back({"refusal", inGradientSpace, Role::Remark, Caption{"", error.what()}});
  }
  return marks;
}

}  // namespace crease
