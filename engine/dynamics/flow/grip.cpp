#include "engine/dynamics/flow/grip.h"

#include <algorithm>
#include <numbers>

#include "engine/problem/projection.h"

namespace crease {

bool Grip::pushesBackIn(const Box& box) {
  for (const int side : {0, 1}) {
    regime_.objective().enclose(box, regime_.sides()[side], enclosure_);
    Interval push;
    for (int axis = 0; axis < regime_.objective().dimension(); ++axis)
      push = push + enclosure_.functions.back().slope[axis] * enclosure_.functions[regime_.held().front()].slope[axis];
    if (!(side == 0 ? push.lo > 0 : push.hi < 0)) return false;
  }
  return true;
}

double Grip::variationIn(const Box& box) {
  double variation = 0;
  for (const Branches& side : regime_.sides()) {
    regime_.objective().enclose(box, side, enclosure_);
    double own = 0;
    for (const Interval& slope : enclosure_.functions.back().slope) own += slope.width();
    if (std::isfinite(own)) variation = std::max(variation, own);
  }
  return variation;
}

/// The distance from zero to the rim of the hull of the gradients, seen across the stratum. Rounding counts as zero.
double Grip::sharpnessAt(const Site& site) const {
  std::vector<Jet> jets;
  regime_.objective().evaluate(site.point, regime_.branches(), jets);
  const Normals normals(jets, regime_.held());
  if (normals.rank() == 0) return 0;
  const std::unique_ptr<Germ> germ = regime_.objective().germAt(site);
  const int count = normals.rank() == 1 ? 2 : 12;
  double least = infinity;
  double size = 0;
  Vec previous = Vec::Zero();
  for (int at = 0; at <= count; ++at) {
    const double angle = 2 * std::numbers::pi * (at + 0.1) / count;
    const Vec across = std::cos(angle) * normals.direction(0) + std::sin(angle) * normals.direction(normals.rank() - 1);
    const Vec gradient = germ->toward({{across}}).gradient;
    const Vec push = gradient - normals.tangential(gradient);
    size = std::max(size, largest(gradient));
    least = std::min(least, at == 0 || count == 2 ? push.norm() : nearestOnSegment(Vec::Zero(), previous, push).norm());
    previous = push;
  }
  return least > 1e-9 * size ? least : 0;
}

bool Grip::mayLetGo(const Box& box, const Site& from, const Site& to) {
  if (regime_.sides().empty() || (covers(box.lo) && covers(box.hi))) return false;
  const bool twoSided = regime_.twoSided();
  if (twoSided) {
    // A roomy box serves for many steps.
    const Vec ahead = 8 * (to.point - from.point);
    const Box roomy =
        Box{box.lo + ahead.cwiseMin(0), box.hi + ahead.cwiseMax(0)}.grown(Vec::Constant(largest(ahead) / 8));
    if (pushesBackIn(roomy)) secure_ = roomy;
    if (secure_ == roomy || pushesBackIn(box)) return false;
  }
  const double variation = twoSided ? infinity : variationIn(box);
  if (variation == 0) return false;
  // Seams that cancel, and kinks that only just hold all the way, have no sharpness to lose.
  const double first = sharpnessAt(from);
  if (first > variation) return false;
  const double most = std::max(first, sharpnessAt(to));
  return most > 0 && most <= variation;
}

}  // namespace crease
