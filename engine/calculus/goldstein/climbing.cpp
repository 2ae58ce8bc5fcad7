#include "engine/calculus/goldstein/walker.h"
#include "engine/convex/hull.h"

namespace crease::goldstein {
namespace {

/// A wall this near, in radii, may be pressed against.
constexpr double feeler = 1e-7;

/// The BFGS estimate of the inverse of a score's negated Hessian.
class Curvature {
 public:
  void learn(const Vec& step, const Vec& drop) {
    const double product = step.dot(drop);
    if (!(product > 1e-9 * step.norm() * drop.norm())) {
      known_ = false;
      return;
    }
    if (!std::exchange(known_, true)) inverse_ = Mat::Identity() * (product / drop.squaredNorm());
    const Mat keep = Mat::Identity() - step * drop.transpose() / product;
    inverse_ = keep * inverse_ * keep.transpose() + step * step.transpose() / product;
  }

  /// Whether there was anything to forget.
  bool forget() { return std::exchange(known_, false); }

  /// No longer than `stride`.
  [[nodiscard]] Vec stepFor(const Vec& slope, double stride) const {
    const Vec step = known_ ? Vec(inverse_ * slope) : Vec(stride * slope.normalized());
    return step.norm() > stride ? Vec(stride * step.normalized()) : step;
  }

 private:
  Mat inverse_ = Mat::Identity();
  bool known_ = false;
};

}  // namespace

Vec Walker::climb(const Face& face, const Vec& start, double stride, double tolerance,
                  const std::function<Rating(const Vec&)>& rate) {
  Vec point = start;
  Rating rating = rate(point);
  Curvature curvature;
  Move last{Vec::Zero(), {-1}};
  Vec lastSlope = Vec::Zero();
  const double touch = std::max(feeler, 64 * ball_.slack()) * ball_.radius;
  if (!linearize(face, point, {})) return point;
  for (int iteration = 0; iteration < 100 && rating.slope.allFinite() && ball_.affords(); ++iteration) {
    ball_.spend(0, 300);
    const Vec along = Normals(planes_, heldPlaces(face)).tangential(rating.slope);
    const auto feel = nearest(touch * along.stableNormalized(), heldPlaces(face), planes_.size(), true);
    if (!feel) break;
    std::vector<int> blocking = feel->pressed;
    if (feel->onSphere) {
      const Vec outward = point - ball_.centre;
      blocking.push_back(static_cast<int>(planes_.size()));
      planes_.push_back({0, {outward[0], outward[1], outward[2]}});
    }
    const Normals normals(planes_, blocking);
    const bool cornered = normals.rank() == ball_.dimension;
    const Vec slope = cornered ? Vec::Zero() : Vec(normals.tangential(rating.slope) * ball_.radius);
    const bool sameWalls = feel->pressed == last.pressed && feel->onSphere == last.onSphere;
    if (sameWalls) {
      curvature.learn(normals.tangential(last.step), normals.tangential(lastSlope - slope));
    } else {
      curvature.forget();
    }

    bool improved = false;
    Vec step = normals.tangential(curvature.stepFor(slope, stride));
    const bool blocked = step.dot(slope) > 1000 * tolerance;
    for (int attempt = 0; attempt < 30 && !improved; ++attempt, step /= 3) {
      // On new walls even no step at all gains something, by closing the gap to them.
      const bool worthwhile = step.dot(slope) > tolerance;
      if (!worthwhile && (sameWalls || blocking.size() == heldCount_)) break;
      const std::optional<Vec> next = restore(face, point + step * ball_.radius, {}, feel->pressed, feel->onSphere);
      if (const Rating there = next ? rate(*next) : rating; there.value > rating.value) {
        last = {(*next - point) / ball_.radius, feel->pressed, feel->onSphere};
        stride = std::min(2.0, 3 * std::max(last.step.norm(), attempt == 0 ? stride / 3 : 0));
        point = *next;
        rating = there;
        improved = true;
      }
      if (!worthwhile) break;
    }
    lastSlope = slope;
    if (improved) continue;
    // A wall that is not felt yet can turn any step downhill but the steepest.
    if (!blocked || !curvature.forget() || !linearize(face, point, {})) break;
    last.step.setZero();
  }
  return point;
}

Vec Walker::grope(const Face& face, const Vec& start, double stride, const std::function<double(const Vec&)>& score) {
  Vec best = start;
  double record = score(best);
  for (int round = 0; round < 100 && stride > 1e-8 && ball_.affords() && linearize(face, best, {}); ++round) {
    const Normals normals(planes_, heldPlaces(face));
    if (normals.rank() == ball_.dimension) break;
    std::vector<Vec> tangents{Vec::Zero()};
    for (int axis = 0; axis < ball_.dimension; ++axis) tangents.push_back(normals.tangential(Vec::Unit(axis)));
    const Vec from = best;
    for (const Vec& tangent : affineBasis(tangents, 1e-6)) {
      for (const double way : {stride, -stride}) {
        const std::optional<Vec> next = settle(face, from + way * ball_.radius * tangent);
        if (!next || ball_.length(*next - from) < 1e-9) continue;
        if (const double result = score(*next); result > record + 1e-15 * std::abs(record)) {
          best = *next;
          record = result;
        }
      }
    }
    if (best == from) stride /= 3;
  }
  return best;
}

}  // namespace crease::goldstein
