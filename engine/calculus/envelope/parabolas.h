#pragma once

#include <vector>

#include "engine/problem/field.h"

namespace crease::envelope {

/// For each point x of the grid `targets`, the index of the point u of `sources` with the least f(u) + |u − x|² / 2λ,
/// or −1 if f has no finite value. The quadratic is a sum over the axes, so this is a lower envelope of parabolas along
/// one axis after another, which takes linear time (Felzenszwalb and Huttenlocher).
std::vector<int> lowestSources(const Field& sources, const Field& targets, double lambda);

}  // namespace crease::envelope
