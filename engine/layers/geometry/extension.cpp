#include "engine/layers/geometry/common.h"

namespace crease {
namespace {

/// f∘P_M on a grid, with holes along the lines where the nearest point jumps.
Field extensionOf(const LayerQuery& query, const Manifold& manifold) {
  Field field{.box = query.frame.box};
  const int count = std::array{2, query.quick ? 17 : 65, query.quick ? 7 : 25}.at(query.dimension - 1);
  std::fill_n(field.counts.begin(), query.dimension, count);
  std::vector<Vec> feet;
  for (int index = 0; index < field.size(); ++index) {
    const bool affordable = query.budget.spend(manifold.cost());
    const Vec foot =
        (affordable ? manifold.nearest(field.point(index)) : std::nullopt).value_or(Vec::Constant(undefined));
    feet.push_back(foot);
    field.values.push_back(foot.allFinite() ? manifold.value(foot) : undefined);
    for (int axis = 0, stride = 1; axis < query.dimension; ++axis, stride *= count) {
      if (manifold.dimension() > 0 && index / stride % count > 0 &&
          (foot - feet[index - stride]).norm() > 5 * field.box.size()[axis] / count)
        field.values[index] = undefined;
    }
  }
  if (query.dimension > 1) askForMore(query);
  return field;
}

std::vector<Mark> marks(const LayerQuery& query) {
  const LocalGeometry geometry = chosenGeometry(query);
  const Manifold& manifold = geometry.stratum;
  const auto say = [](const std::string& text) { return caption("extension caption", Role::Model, "f∘P_{M}", text); };
  if (!geometry.active()) return {say("needs an active manifold")};
  if (manifold.codimension() == 0) return {say("is f itself, which is smooth here")};
  const std::optional<Vec> foot = manifold.nearest(query.point);
  std::vector<Mark> marks = graphMarks("extension", Role::Model, extensionOf(query, manifold), query.dimension,
                                       manifold.value(foot.value_or(manifold.anchor())));
  marks.push_back(
      say(manifold.dimension() == 0 ? "is constant, since M is a point" : "is smooth near M, and equals f on it"));
  return marks;
}

}  // namespace

OptionalLayer extensionLayer() {
  return {.name = "extension",
          .title = "Smooth extension",
          .meaning = "f at the nearest point of the active manifold: a smooth function with the same saddle.",
          .role = Role::Model,
          .parts = {{usesProbe, marks}},
          .options = {manifoldOption()}};
}

}  // namespace crease
