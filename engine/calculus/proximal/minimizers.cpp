#include "engine/calculus/proximal/minimizers.h"

#include <algorithm>

namespace crease::proximal {
namespace {

/// The share of the quadratic term by which a certified value may be above the minimum.
constexpr double certifiedGap = 1e-9;
constexpr size_t mostTies = 256;

}  // namespace

bool Minimizers::tied(const Rounded& value) const {
  // Far away, f and the quadratic can cancel and leave an error so large that any value would tie.
  const double scale = std::abs(best_.value.value) + problem_.penalty(problem_.lengthAt(best_.point));
  return value.value - value.error <= ceiling_ && value.error <= 1e3 * best_.value.error + 1e-6 * scale;
}

/// Whether `b` is only a worse estimate of the minimizer `a`. Values cannot tell, since they are flat to half the
/// digits. But a point that fewer kinks had to hold is stationary in more directions.
bool Minimizers::supersedes(const Candidate& a, const Candidate& b) {
  if (b.held == Candidate::unpolished) return a.held < b.held || a.value.value <= b.value.value;
  if (a.held == Candidate::unpolished) return false;
  const double apart = largest(a.point - b.point) / problem_.lengthAt(a.point);
  // Without curvature Newton's method stops short, so a kink or the point itself is the better estimate.
  if (a.flat && b.flat && apart <= 1e-4) return problem_.penalty(a.point) <= problem_.penalty(b.point);
  if (a.flat != b.flat && apart <= 1e-4) return b.flat;
  if (apart <= 1e-9) return a.held <= b.held;
  return a.held < b.held && tied(problem_.valueAt(Site::at((a.point + b.point) / 2)));
}

void Minimizers::offer(const Candidate& candidate) {
  const Rounded& value = candidate.value;
  if (!std::isfinite(value.value + value.error)) return;
  if (value.value + 2 * value.error < ceiling_) {
    best_ = candidate;
    ceiling_ = value.value + 2 * value.error;
    goodEnough_ = value.value - 16 * value.error - certifiedGap * problem_.penalty(best_.point) -
                  problem_.penalty(1e-10 * problem_.lengthAt(best_.point));
    std::erase_if(ties_, [&](const Candidate& other) { return !tied(other.value); });
  }
  if (!tied(value) || std::ranges::any_of(ties_, [&](const Candidate& other) { return supersedes(other, candidate); }))
    return;
  std::erase_if(ties_, [&](const Candidate& other) { return supersedes(candidate, other); });
  if (ties_.size() < mostTies) ties_.push_back(candidate);
}

void Minimizers::offer(const Vec& point) {
  problem_.spend(1);
  if (problem_.objective.value(point) + problem_.penalty(point) < ceiling_)
    offer(Candidate{point, problem_.valueAt(Site::at(point))});
}

bool Minimizers::continuum() const {
  return std::ranges::count_if(ties_, &Candidate::flat) >= 12 || ties_.size() == mostTies;
}

}  // namespace crease::proximal
