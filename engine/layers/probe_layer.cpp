#include "engine/basics/text.h"
#include "engine/layers/drawing.h"
#include "engine/layers/layers.h"

namespace crease {

std::vector<Mark> probeMarks(const Objective& objective, const Vec& probe, bool withSet) {
  std::vector<Mark> marks;
  marks.push_back({"probe", onMap | onGraph, Role::Probe, Handle{lifted(objective, probe)}});
  marks.push_back({"origin", inGradientSpace, Role::Origin, Dots{{Vec::Zero()}}});
  if (!withSet) return marks;
  try {
    const Subdifferential set = objective.germAt(Site::at(probe))->clarke();
    const bool stationary = set.minNorm.isZero(0);
    marks.push_back({"clarke", inGradientSpace, Role::Clarke, ConvexSet{set.vertices, set.curved}});
    if (!stationary)
      marks.push_back({"min-norm arrow", inGradientSpace, Role::MinNorm, Arrow{Vec::Zero(), set.minNorm}});
    marks.push_back({"min-norm", inGradientSpace, Role::MinNorm, Dots{{set.minNorm}}});
    marks.push_back({"clarke caption", inGradientSpace, Role::Clarke,
                     Caption{"∂f" + pointText(coordinatesOf(probe, objective.dimension()), 4), shapeOf(set)}});
    marks.push_back({"min-norm caption", inGradientSpace, Role::MinNorm,
                     stationary
                         ? Caption{"0 ∈ ∂f", "so the probe is stationary"}
                         : Caption{"g = " + pointTex(set.minNorm, objective.dimension()), "has the minimum norm"}});
    if (!stationary) marks.push_back({"min-norm label", inGradientSpace, Role::MinNorm, Label{set.minNorm, "g"}});
  } catch (const DomainError& error) {
    marks.push_back({"refusal", inGradientSpace, Role::Remark, Caption{"", error.what()}});
  }
  return marks;
}

}  // namespace crease
