#pragma once

#include <array>

#include "engine/basics/marks.h"
#include "engine/layers/query.h"

// What the layers of this group share.
namespace crease {
struct Convexity;
struct GoldsteinSet;
}  // namespace crease

namespace crease::smoothing {

/// Where f stands on the frame's box.
std::shared_ptr<const Convexity> convexityOf(const LayerQuery& query);

/// A grid over the frame's box for a second surface, which is coarser in a preview.
Field surfaceGrid(const LayerQuery& query);

/// A field as a second surface, and with one variable its derivative. `level` serves three variables.
std::vector<Mark> surfaceMarks(const std::string& id, Role role, const Field& field, int dimension, double level);

/// The graph of u ↦ top + ⟨slope, u − centre⟩ − bend |u − centre|² / 2 over a ball, in one or two variables.
struct Cap {
  Vec centre;
  double top = 0;
  Vec slope = Vec::Zero();
  double bend = 0;
  double radius = 0;
};
std::vector<Mark> capMarks(const std::string& id, Role role, const Cap& cap, int dimension);

/// The outline of a ball around the probe. With three variables the map gets only the circle in its slice.
std::vector<Mark> outlineMarks(const LayerQuery& query, const std::string& id, Role role, double radius,
                               Stroke stroke = Stroke::Solid);

/// The union ∂f(x + δB) in gradient space and its pieces in the ball, in matching colours.
std::vector<Mark> unionMarks(const LayerQuery& query, const GoldsteinSet& set, double delta);

/// With one variable, the graph of x ↦ ∂_δ f(x).
std::vector<Mark> bandMarks(const LayerQuery& query);

inline void append(std::vector<Mark>& marks, std::vector<Mark> more) {
  std::ranges::move(more, std::back_inserter(marks));
}

}  // namespace crease::smoothing
