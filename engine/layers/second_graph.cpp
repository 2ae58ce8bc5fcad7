#include "engine/landscape/landscape.h"
#include "engine/layers/drawing.h"

namespace crease {

std::vector<Mark> graphMarks(const LayerQuery& query, const std::string& id, Role role,
                             const std::shared_ptr<const Objective>& function, const Box& region) {
  Field field{.box = region, .withGradient = true};
  std::fill_n(field.counts.begin(), query.dimension, query.dimension == 1 ? 801 : 49);
  function->sample(field);
  return graphMarks(id, role, field, query.dimension, function->value(query.point));
}

std::vector<Mark> graphMarks(const std::string& id, Role role, const Field& field, int dimension, double /*level*/) {
  if (dimension == 3) return {};
  Curves rows;
  for (int index = 0; index < field.size(); ++index) {
    if (index % field.counts[0] == 0) rows.lines.emplace_back();
    rows.lines.back().push_back(atHeight(field.point(index), field.values[index], dimension));
  }
  return {{id, onGraph, role, std::move(rows)}};
}

}  // namespace crease
