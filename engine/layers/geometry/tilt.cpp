#include "engine/basics/text.h"
#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"

namespace crease {
namespace {

std::vector<Mark> marks(const LayerQuery& query) {
  const Vec& tilt = query.problem.tilt;
  // Hundredths of a typical gradient, so that the handle can be put back at zero.
  const int place = static_cast<int>(std::lround(std::log10(query.frame.slope))) - 2;
  const auto drag = [place, dimension = query.dimension](const Vec& to) {
    std::vector<double> coordinates = coordinatesOf(to, dimension);
    for (double& coordinate : coordinates) coordinate = roundToPlace(coordinate, place);
    return Edit{.target = Edit::Target::Tilt, .value = pointText(coordinates, 12)};
  };
  std::vector<Mark> marks;
  if (!tilt.isZero(0)) marks.push_back({"tilt arrow", inGradientSpace, Role::Witness, Arrow{Vec::Zero(), tilt}});
  marks.push_back({"tilt", inGradientSpace, Role::Witness, Handle{tilt, drag}});
  marks.push_back({"tilt label", inGradientSpace, Role::Witness, Label{tilt, "v"}});
  marks.push_back(
      caption("tilt caption", Role::Witness, "v = " + pointTex(tilt, query.dimension), "tilts f by −⟨v, x⟩"));
  return marks;
}

}  // namespace

OptionalLayer tiltLayer() {
  return {.name = "tilt",
          .title = "Tilt",
          .meaning = "Drag v to subtract ⟨v, x⟩ from f, and watch a degenerate critical point break up.",
          .role = Role::Witness,
          .parts = {{0, marks}}};
}

}  // namespace crease
