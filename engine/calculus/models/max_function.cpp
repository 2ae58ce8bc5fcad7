#include "engine/calculus/models/max_function.h"

#include <algorithm>

#include "engine/problem/feasible.h"

namespace crease {
namespace {

constexpr int evenSamples = 48;
constexpr int outerSamples = 16;

/// Narrows an interval at whose first end `holds` is true and at whose second it is not.
template <class Test>
std::pair<double, double> bisect(double yes, double no, const Test& holds) {
  for (int round = 0; round < 64; ++round) {
    const double middle = (yes + no) / 2;
    if (middle == yes || middle == no) break;
    (holds(middle) ? yes : no) = middle;
  }
  return {yes, no};
}

std::vector<double> samplesAlong(double lo, double hi) {
  std::vector<double> samples;
  for (int at = 0; at <= evenSamples; ++at) samples.push_back(std::lerp(lo, hi, 1.0 * at / evenSamples));
  for (int at = 0; at < outerSamples; ++at) {
    const double beyond = (hi - lo) * std::pow(4.0, at - 1);
    samples.insert(samples.end(), {lo - beyond, hi + beyond});
  }
  std::ranges::sort(samples);
  return samples;
}

}  // namespace

InnerMaximum innerMaximum(const Problem& problem, const Vec& point, const Box& box, Budget& budget) {
  const int axis = problem.maxOver;
  const auto at = [&](double y) {
    Vec moved = point;
    moved[axis] = y;
    return moved;
  };
  const auto value = [&](double y) {
    const double level = isFeasible(problem.constraints, at(y)) ? problem.whole->value(at(y)) : undefined;
    return std::isnan(level) ? -infinity : level;
  };
  budget.spend(400 * (problem.whole->cost() + 30.0 * static_cast<double>(problem.constraints.size())));

  const std::vector<double> grid = samplesAlong(box.lo[axis], box.hi[axis]);
  std::vector<double> samples = grid;
  for (const Constraint& constraint : problem.constraints) {
    const auto inside = [&](double y) { return constraint.function->value(at(y)) <= 0; };
    for (size_t next = 1; next < grid.size(); ++next) {
      const bool first = inside(grid[next - 1]);
      if (first != inside(grid[next]))
        samples.push_back(bisect(grid[first ? next - 1 : next], grid[first ? next : next - 1], inside).first);
    }
  }
  // Of equal values the one nearest to the middle of the box is taken.
  std::ranges::sort(samples);
  const auto best = std::ranges::max_element(
      samples, {}, [&](double y) { return std::pair(value(y), -std::abs(y - box.centre()[axis])); });
  const double level = value(*best);
  if (level == -infinity) return {undefined, point};
  if (best == samples.begin() || best + 1 == samples.end()) {
    // A function that levels off has a supremum: its last rise is smaller than the one before.
    const int inwards = best == samples.begin() ? 1 : -1;
    const double before = value(best[inwards]);
    const bool grows = !(level - before < 0.9 * (before - value(best[2 * inwards])));
    return {grows ? infinity : level, at(*best)};
  }

  std::vector<Jet> jets;
  const auto rises = [&](double y) {
    if (value(y) == -infinity) return y < *best;
    problem.whole->evaluate(at(y), {}, jets);
    return jets.back().slope[axis] > 0;
  };
  const double peak = bisect(best[-1], best[1], rises).first;
  return value(peak) > level ? InnerMaximum{value(peak), at(peak)} : InnerMaximum{level, at(*best)};
}

}  // namespace crease
