#include "engine/landscape/sketch.h"

#include <algorithm>

#include "engine/calculus/sampling.h"

namespace crease {
namespace {

constexpr double fewBoxes = 300;
/// So few creases can be followed even through large boxes.
constexpr size_t fewSeams = 50;

}  // namespace

std::optional<Field> sketchedField(const Objective& objective, const Box& box, Budget& budget) {
  const size_t seams = objective.seams().size();
  if ((seams > 0 && seams <= fewSeams) || Budget(budget).spend(fewBoxes * leastBoxWork(objective))) return {};
  const auto work = [&](int cells) { return cells * cells * (objective.cost() * BulkEvaluator::share + 3000); };
  int cells = 96;
  while (cells > 24 && !Budget(budget).spend(work(cells))) cells -= 8;
  budget.spend(work(cells));
  Field field{.box = box, .counts = {cells + 1, cells + 1, 1}};
  objective.sample(field);
  return field;
}

Vec differencesAt(const Field& field, int index) {
  Vec gradient = Vec::Zero();
  for (const int axis : {0, 1}) {
    const int stride = axis == 0 ? 1 : field.counts[0];
    const auto beside = [&](int way) {
      const int place = index / stride % field.counts[axis] + way;
      const bool there = place >= 0 && place < field.counts[axis] && std::isfinite(field.values[index + way * stride]);
      return there ? index + way * stride : index;
    };
    const int from = beside(-1);
    const int to = beside(1);
    if (from != to)
      gradient[axis] = (field.values[to] - field.values[from]) / (field.point(to) - field.point(from))[axis];
  }
  return gradient;
}

Landscape sketch(std::shared_ptr<const Objective> objective, const Frame& frame, const Field& field) {
  const int side = field.counts[0];
  Landscape landscape{.objective = std::move(objective),
                      .frame = frame,
                      .raster = {frame.box, side - 1, side - 1},
                      .complete = false,
                      .error = infinity};
  Mesh& mesh = landscape.surface.mesh;
  for (int at = 0; at < field.size(); ++at) {
    const bool known = std::isfinite(field.values[at]);
    mesh.points.emplace_back(field.point(at)).z() = known ? frame.withinReach(field.values[at]) : frame.heights.lo;
    mesh.gradients.push_back(known ? differencesAt(field, at) : Vec::Zero());
    landscape.surface.places.push_back(at);
    if (at % side == 0 || at < side) continue;
    const std::array corners{at - side - 1, at - side, at, at - 1};
    double mean = 0;
    for (const int corner : corners) mean += field.values[corner] / 4;
    landscape.raster.values.push_back(static_cast<float>(mean));
    if (std::isfinite(mean))
      mesh.triangles.insert(mesh.triangles.end(), {{corners[0], corners[1], at}, {corners[0], at, corners[3]}});
  }
  return landscape;
}

}  // namespace crease
