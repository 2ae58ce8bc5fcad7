#include "engine/calculus/proximal/witness.h"

#include <fmt/format.h>

#include "engine/basics/text.h"

namespace crease::proximal {
namespace {

/// Values at distances in geometric progression. Drops that do not shrink add up to infinity.
class Fall {
 public:
  void add(double value) {
    const double drop = last_ - value;
    run_ = drop > 0 && drop >= 0.95 * drop_ ? run_ + 1 : drop > 0 ? 1 : 0;
    drop_ = drop;
    last_ = value;
  }
  /// Whether it ends in so many such drops, or in overflow.
  [[nodiscard]] bool endless(int drops) const { return run_ >= drops || last_ == -infinity; }

 private:
  double last_ = undefined;
  double drop_ = 0;
  int run_ = 0;
};

std::vector<Vec> compass(const Penalized& problem) {
  std::vector<Vec> directions{Vec::Zero()};
  for (int axis = 0; axis < problem.dimension; ++axis) {
    for (const Vec& direction : std::vector(directions)) {
      for (const double sign : {1, -1}) directions.emplace_back(direction + sign * Vec::Unit(axis));
    }
  }
  directions.erase(directions.begin());
  return directions;
}

std::string textOf(const Penalized& problem, const Vec& point) {
  return pointText(coordinatesOf(point, problem.dimension), 6);
}

}  // namespace

std::optional<std::string> fallAlongRay(Penalized& problem, const Vec& from, const Vec& direction,
                                        Minimizers& minimizers) {
  if (direction.isZero(0)) return {};
  const Vec unit = direction / largest(direction);
  Fall fall;
  Candidate lowest{from, Rounded(infinity)};
  for (int doublings = 0; problem.workLeft() > 0; doublings += 4) {
    const double length = std::ldexp(problem.lengthAt(from), doublings);
    const Vec at = from + length * unit;
    if (length >= 1e300 || problem.penalty(at) > 1e300) break;
    const Rounded value = problem.valueAt({at, Vec::Zero()});
    // Where f and the quadratic cancel to rounding, the value says nothing.
    if (std::isfinite(value.value) && !(std::abs(value.value) > 8 * value.error)) continue;
    fall.add(value.value);
    if (value.value == -infinity) break;
    if (value.value < lowest.value.value) lowest = {at, value};
  }
  if (fall.endless(6)) {
    return fmt::format("f plus the quadratic falls without bound along the ray from {} in the direction {}.",
                       textOf(problem, from), textOf(problem, unit));
  }
  minimizers.offer(lowest);
  return {};
}

std::optional<std::string> fallAlongCompass(Penalized& problem, Minimizers& minimizers) {
  for (const Vec& direction : compass(problem)) {
    if (auto witness = fallAlongRay(problem, problem.point, direction, minimizers)) return witness;
  }
  return {};
}

std::optional<std::string> fallIntoPole(Penalized& problem, const Box& box, double resolution) {
  const Vec pole = (box.lo.array() <= 0 && box.hi.array() >= 0).select(0, box.centre());
  for (const Vec& direction : compass(problem)) {
    Fall fall;
    problem.spend(5);
    for (const double distance : {1e10, 1e8, 1e6, 1e4, 1e2}) {
      const Vec at = pole + distance * resolution * direction;
      const bool feasible = !problem.constrained || !std::isnan(problem.valueAt(Site::at(at)).value);
      fall.add(feasible ? problem.objective.value(at) : undefined);
    }
    if (fall.endless(4)) return fmt::format("f falls without bound towards {}.", textOf(problem, pole));
  }
  return {};
}

}  // namespace crease::proximal
