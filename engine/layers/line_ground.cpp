#include "engine/layers/ground.h"

namespace crease {

Ground lineGround(const GroundQuery& query) {
  return {{query.box, {-1, 4}, 1, Vec::Constant(0.01)}, {}, true, [](const Vec& point, const Vec&) { return point; }};
}

}  // namespace crease
