#include "engine/calculus/proximal/search.h"

#include <algorithm>

#include "engine/calculus/proximal/growth.h"
#include "engine/calculus/proximal/polish.h"
#include "engine/calculus/proximal/witness.h"

namespace crease::proximal {
namespace {

/// Of boxes without a lower bound the smallest comes first, so that a pole is reached before its whole curve is traced.
bool later(const Bound& a, const Bound& b) {
  return a.lower != b.lower ? a.lower > b.lower : a.box.size().sum() > b.box.size().sum();
}

}  // namespace

void Search::add(const Box& box) {
  std::optional<Bound> bound = bounds_.inside(box, *region_, minimizers_.ceiling());
  if (!bound) return;
  heap_.push_back(std::move(*bound));
  std::ranges::push_heap(heap_, later);
}

double Search::resolution(const Box& box, int axis) const {
  return 4 * epsilon * std::abs(box.centre()[axis]) + 1e-24 * problem_.lengthAt(problem_.point);
}

/// How far a minimizer can be from the low point of a bound that is good enough.
double Search::neighbourhood(const Vec& point) const {
  return 3e-4 * largest(point - problem_.point) + 1e-9 * problem_.lengthAt(point);
}

/// The axis that loses most, or the widest if the losses do not explain the gap. It is -1 if none can be split.
int Search::axisToSplit(const Bound& bound) const {
  Vec size = bound.box.size();
  for (int axis = 0; axis < maxDimension; ++axis) {
    if (size[axis] <= resolution(bound.box, axis)) size[axis] = 0;
  }
  const Vec loss = (size.array() > 0).select(bound.loss, 0);
  const bool explained = bound.lower == -infinity || loss.sum() > 0.01 * (minimizers_.goodEnough() - bound.lower);
  int axis = 0;
  if (explained && loss.allFinite() && loss.maxCoeff(&axis) > 0) return axis;
  // A pole that is pinned down across its curve gains nothing from a split along it.
  if (bound.lower == -infinity && loss.isZero(0) && !bound.loss.isZero(0)) return -1;
  return size.maxCoeff(&axis) > 0 ? axis : -1;
}

void Search::polishNear(const Vec& point) {
  const double near = neighbourhood(point);
  if (std::ranges::any_of(polished_, [&](const Vec& other) { return largest(other - point) <= near; })) return;
  problem_.spend(static_cast<double>(polished_.size()) / 8);
  polished_.push_back(point);
  polish(problem_, point, problem_.cube(point, 2 * near), minimizers_);
}

std::optional<std::string> Search::visit(const Bound& bound) {
  const Box& box = bound.box;
  const Vec centre = box.centre();
  for (const Vec& low : bound.lows) minimizers_.offer(low);
  if (bound.lows.size() < 2) minimizers_.offer(centre);
  if (bound.lower >= minimizers_.goodEnough() &&
      (!bound.lows.empty() || largest(box.size()) <= neighbourhood(centre))) {
    // Nothing here is better, but something may be as good.
    for (const Vec& low : bound.lows) polishNear(low);
    if (bound.lows.empty()) polishNear(centre);
    return {};
  }
  const bool bottomless = bound.lower == -infinity;
  // Intervals see a pole in x log(x) too, and tracing all of it would leave no work for the rest.
  if (bottomless && falsePoles_ >= 8 && largest(box.size()) < largest(region_->size()) / 32) return {};
  if (const int axis = axisToSplit(bound); axis >= 0) {
    add(box.half(axis, false));
    add(box.half(axis, true));
    return {};
  }
  polishNear(centre);
  doubt_ = std::min(doubt_, bound.lower);
  if (!bottomless) return {};
  ++falsePoles_;
  double step = 0;
  for (int axis = 0; axis < problem_.dimension; ++axis) {
    if (bound.loss[axis] != 0) step = std::max(step, resolution(box, axis));
  }
  return fallIntoPole(problem_, box, step);
}

std::optional<std::string> Search::extendTo(double radius) {
  const std::optional<Box> inner = std::exchange(region_, problem_.cube(problem_.point, radius));
  Box rest = *region_;
  if (!inner) add(rest);
  for (int axis = 0; inner && axis < problem_.dimension; ++axis) {
    Box below = rest;
    Box above = rest;
    below.hi[axis] = rest.lo[axis] = inner->lo[axis];
    above.lo[axis] = rest.hi[axis] = inner->hi[axis];
    add(below);
    add(above);
  }
  // Half of the work is kept for the cubes to come.
  const double reserve = problem_.workLeft() / 2;
  for (int count = 1; !heap_.empty() && heap_.front().lower <= minimizers_.ceiling(); ++count) {
    std::ranges::pop_heap(heap_, later);
    const Bound bound = std::move(heap_.back());
    heap_.pop_back();
    const bool stop = problem_.workLeft() <= std::max(reserve, 0.0) || (count % 2048 == 0 && minimizers_.continuum());
    // An early polished point prunes, and later ones find the minimizers that fill a curve.
    // Where X is thin, it is the only way to find a feasible point at all.
    const bool lost = problem_.constrained && count < 64 && count % 4 == 1 && minimizers_.all().empty();
    if (stop || lost || count == 16 || count % (count < 4096 ? 64 : 1024) == 0)
      polish(problem_, bound.box.centre(), bound.box, minimizers_);
    if (stop) {
      doubt_ = -infinity;
      break;
    }
    problem_.spend(8);
    if (auto witness = visit(bound)) return witness;
  }
  heap_.clear();
  if (!minimizers_.all().empty() && minimizers_.all().front().held == Candidate::unpolished) {
    const Vec best = minimizers_.best().point;
    polish(problem_, best, problem_.cube(best, 2 * neighbourhood(best)), minimizers_);
  }
  return {};
}

bool Search::excludesBeyond(double radius) {
  return bounds_.excludesOutside(problem_.cube(problem_.point, radius), minimizers_.ceiling()) ||
         outgrows(problem_, radius, minimizers_.ceiling());
}

}  // namespace crease::proximal
