#include "engine/calculus/goldstein/hazards.h"

#include <algorithm>

namespace crease::goldstein {
namespace {

constexpr int halvingsAroundSeams = 5;

/// A point of the box and the ball. Rounding never turns a small coordinate into zero, so a pole there must be hit.
Vec probeOf(const Ball& ball, const Box& box) {
  const Vec inner = ball.innermost(box);
  const Vec snapped = (box.lo.array() <= 0 && box.hi.array() >= 0).select(0, inner);
  return ball.contains(snapped) ? snapped : inner;
}

bool isSuspect(const Ball& ball, const Enclosure& enclosure, int depth) {
  const Dual<Interval>& f = enclosure.functions.back();
  if (f.value.partial || !std::isfinite(f.value.magnitude())) return true;
  if (slopesOf(f).size().allFinite()) return false;
  // Intervals bound no slope at a cone's tip or across an `if`, however harmless it is.
  return depth < halvingsAroundSeams * ball.dimension || std::ranges::none_of(
                                                             enclosure.open,
                                                             [&](int index) {
                                                               const Seam& seam = ball.objective.seams()[index];
                                                               return seam.mayJump || seam.cone >= 0;
                                                             });
}

/// Halves suspect boxes down to rounding, at most `width` of them at each level, since a pole may run along a curve.
bool dive(Ball& ball, const Box& region, size_t width) {
  Enclosure enclosure;
  bool thorough = true;
  std::vector<Box> boxes{region};
  for (int depth = 0; !boxes.empty(); ++depth) {
    std::vector<Box> suspects;
    bool partial = false;
    for (const Box& box : boxes) {
      if (!ball.contains(ball.innermost(box))) continue;
      if (!ball.affords(4)) return false;
      ball.enclose(box, {}, enclosure);
      if (!isSuspect(ball, enclosure, depth)) continue;
      partial = partial || enclosure.functions.back().value.partial;
      const Vec probe = probeOf(ball, box);
      if (!std::isfinite(ball.objective.value(probe))) ball.germAt(Site::at(probe));
      // Intervals have a slack of their own, so smaller boxes would be suspect beside the pole too.
      if ((box.size().array() <= 64 * ball.grain.array()).all() || depth > 60 * ball.dimension) {
        ball.germAt({probe, 2 * box.size()});
      } else {
        suspects.push_back(box);
      }
    }
    const size_t kept = std::min(width, suspects.size());
    thorough = thorough && (kept == suspects.size() || !partial);
    boxes.clear();
    for (size_t at = 0; at < kept; ++at) {
      const Box& box = suspects[at * suspects.size() / kept];
      for (const bool upper : {false, true}) boxes.push_back(box.half(depth % ball.dimension, upper));
    }
  }
  return thorough;
}

}  // namespace

bool ruleOutHazards(Ball& ball, const Box& region) { return dive(ball, region, 24) || dive(ball, region, 2048); }

}  // namespace crease::goldstein
