#pragma once

#include <optional>

#include "engine/landscape/landscape.h"

// A long sum is dear to enclose and cheap to sample. Where the budget allows it only a few boxes, an even grid of its
// values shows more and is far sooner done.
namespace crease {

/// The values on as fine a grid as the budget allows, or nothing if boxes would do better.
std::optional<Field> sketchedField(const Objective& objective, const Box& box, Budget& budget);

/// The gradient at a point of a plane grid, from the values beside it.
Vec differencesAt(const Field& field, int index);

/// It has no kinks, and is not complete.
Landscape sketch(std::shared_ptr<const Objective> objective, const Frame& frame, const Field& field);

}  // namespace crease
