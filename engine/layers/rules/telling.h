#pragma once

#include "engine/calculus/clarke.h"
#include "engine/layers/drawing.h"
#include "engine/layers/optional_layers.h"

// What the layers of this folder share.
namespace crease {

/// The option for relu'(0), and its value. Throws InputError unless it is from 0 to 1.
Setting reluSlopeOption();
double reluSlopeOf(const LayerQuery& query);

/// The vertices, and how far they can be trusted.
Facts setFacts(const Subdifferential& set);
Facts limitFacts(const LimitingGradients& limits);

/// Rings in gradient space, with a caption that counts them.
std::vector<Mark> limitMarks(const std::string& id, Role role, const LimitingGradients& limits, Glyph glyph,
                             const std::string& tex, const std::string& what);

/// Where an arrow from the probe ends that is `share` of the box long.
Vec arrowTip(const LayerQuery& query, const Vec& direction, double share);

void append(std::vector<Mark>& marks, std::vector<Mark> more);

}  // namespace crease
