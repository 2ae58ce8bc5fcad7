#include "engine/convex/cone_search.h"

#include <cmath>
#include <numbers>

namespace crease {

Vec climbInCone(std::span<const Vec> rays, const Vec& start, const std::function<double(const Vec&)>& score) {
  Vec best = start;
  double record = score(best);
  double stride = 0.5;
  for (int round = 0; round < 400 && stride > 1e-10; ++round) {
    // Moves towards points of the boundary stay in the cone. Those between rays change each round, to get along ridges.
    const double between = std::fmod(round * std::numbers::phi, 1.0);
    bool improved = false;
    for (size_t at = 0; at < rays.size(); ++at) {
      for (int part = 0; part < (rays.size() > 2 ? 4 : 1); ++part) {
        const double share = part == 0 ? 0 : (part - 1 + between) / 3;
        const Vec target = (1 - share) * rays[at] + share * rays[(at + 1) % rays.size()];
        const Vec trial = (best + stride * (target - best)).normalized();
        if (const double result = score(trial); result > record + 2e-16 * std::abs(record)) {
          best = trial;
          record = result;
          improved = true;
        }
      }
    }
    stride = improved ? std::min(0.5, 1.5 * stride) : stride / 2;
  }
  return best;
}

}  // namespace crease
