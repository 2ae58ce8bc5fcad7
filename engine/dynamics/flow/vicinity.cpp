#include "engine/dynamics/flow/vicinity.h"

#include <algorithm>

#include "engine/calculus/folding.h"
#include "engine/calculus/tape_of.h"

namespace crease {
namespace {

constexpr size_t fewestSeams = 200;

/// A ball inside `outer` that reaches ahead of the point, and that a small share of the kinks meet.
NearbyPart ballIn(const NearbyPart& outer, const Vec& point) {
  constexpr double lead = 0.6;
  const Objective& whole = *outer.objective;
  std::vector<Jet> jets;
  whole.evaluate(point, {}, jets);
  std::vector<double> distances;
  for (const Seam& seam : whole.seams()) {
    const double distance = std::abs(jets[seam.function].value) / gradientOf(jets[seam.function]).norm();
    if (distance > 1e-10 * largest(point) && distance < infinity) distances.push_back(distance);
  }
  const auto count = std::max<ptrdiff_t>(12, std::ssize(distances) / 12);
  if (std::ssize(distances) <= count) return {&whole};
  std::ranges::nth_element(distances, distances.begin() + count);
  const double radius = std::min(distances[count], outer.roomAt(point) / (1 + lead));
  const Vec ahead = -lead * radius * gradientOf(jets.back()).stableNormalized();
  return {&whole, ahead.allFinite() ? Vec(point + ahead) : point, radius};
}

Box boxAround(const NearbyPart& ball, int dimension) {
  Vec margin = Vec::Zero();
  margin.head(dimension).setConstant(ball.radius);
  return Box{ball.centre, ball.centre}.grown(margin);
}

}  // namespace

const NearbyPart& Vicinity::around(const Objective& whole, const Vec& point) {
  if (levels_.empty() || levels_.front().patch.objective != &whole) levels_ = {{{&whole}}};
  if (levels_.size() > 1 && levels_.back().patch.serves(point)) return levels_.back().patch;
  while (levels_.size() > 1 && !levels_.back().patch.serves(point)) levels_.pop_back();
  for (;;) {
    const NearbyPart& outer = levels_.back().patch;
    const Tape* tape = tapeOf(*outer.objective);
    if (tape == nullptr || tape->seams().size() < (levels_.size() == 1 ? fewestSeams : Folding::fewestSeams))
      return outer;
    work_ += 50 * outer.objective->cost();
    NearbyPart ball = ballIn(outer, point);
    std::shared_ptr<Folding>& folding = levels_.back().folding;
    if (!folding) folding = std::make_shared<Folding>(*tape, tape->size() - 1);
    const auto folded =
        ball.radius < infinity ? folding->within(boxAround(ball, whole.dimension()), whole.dimension()) : nullptr;
    if (!folded) return outer;
    ball.objective = folded.get();
    levels_.push_back({ball, folded});
  }
}

}  // namespace crease
