#include "engine/layers/ground.h"

namespace crease {

Ground spaceGround(const GroundQuery& query) {
  return {{query.box, {-1, 4}, 1, Vec::Constant(0.01)}, {}, true, [](const Vec& point, const Vec&) { return point; }};
}
Ground sliceGround(const GroundQuery& query, const Range&) { return spaceGround(query); }
}  // namespace crease
