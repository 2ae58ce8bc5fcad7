#include "engine/calculus/frechet.h"
#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"

namespace crease {
namespace {

std::vector<Mark> marks(const LayerQuery& query) {
  const std::unique_ptr<Germ> germ = query.objective.germAt(Site::at(query.point));
  const Subdifferential set = frechetSet(*germ, germ->clarke(), query.dimension);
  std::vector<Mark> marks{
      {"frechet caption", inGradientSpace, Role::Frechet, Caption{"∂_{\\mathrm{F}}f", shapeOf(set)}}};
  if (!set.vertices.empty())
    marks.push_back({"frechet", inGradientSpace, Role::Frechet, ConvexSet{set.vertices, set.curved}});
  return marks;
}

}  // namespace

OptionalLayer frechetLayer() {
  return {"frechet",
          "Fréchet set",
          "Slopes of the planes that touch the graph from below, to first order.",
          Role::Frechet,
          {{usesProbe, marks}}};
}

}  // namespace crease
