// Each bound replaces f by a piecewise linear minorant and keeps the quadratic exact, so that it splits by axis.
#include "engine/calculus/proximal/bounds.h"

#include <algorithm>
#include <boost/container/static_vector.hpp>

namespace crease::proximal {
namespace {

/// A box with more kinks than this has too many pieces to bound one by one.
constexpr int mostKinks = 4;
constexpr int mostWalls = 16;

bool finite(const Interval& a) { return std::isfinite(a.lo) && std::isfinite(a.hi); }

Vec middleSlope(const Dual<Interval>& a) {
  return Vec(a.slope[0].lo + a.slope[0].hi, a.slope[1].lo + a.slope[1].hi, a.slope[2].lo + a.slope[2].hi) / 2;
}

bool smooth(const Dual<Interval>& a) { return !a.value.partial && finite(a.value) && middleSlope(a).allFinite(); }

/// The least value of f: infinity if it is nowhere defined, which must be told from the NaN that overflow leaves.
double leastValue(const Enclosure& enclosure) {
  const Interval& value = enclosure.functions.back().value;
  if (!value.empty()) return value.lo;
  const auto overflows = [](const Dual<Interval>& a) { return a.value.lo == infinity || a.value.hi == -infinity; };
  return std::ranges::any_of(enclosure.functions, overflows) ? -infinity : infinity;
}

/// Ones on the axes along which f has bounded slopes and no edge of its domain is crossed.
Vec steadyAxes(const Enclosure& enclosure) {
  const Dual<Interval>& f = enclosure.functions.back();
  Vec steady;
  for (int axis = 0; axis < maxDimension; ++axis) {
    // The domain can end only where some part of the formula is zero or has a pole.
    const auto mayEnd = [&](const Dual<Interval>& a) {
      return (a.value.contains(0) || !finite(a.value)) && a.slope[axis].magnitude() != 0;
    };
    steady[axis] = finite(f.slope[axis]) && !(f.value.partial && std::ranges::any_of(enclosure.functions, mayEnd));
  }
  return steady;
}

/// The half-space level + normal · step ≥ 0, which stands for one side of a kink or of a constraint.
struct Wall {
  int function = 0;
  double sign = 0;
  double level = 0;
  Vec normal = Vec::Zero();
  double push = 0;  ///< Its multiplier, times lambda.
};

/// How far to push `step` along the wall's normal so that its nearest point in `steps` is on the allowed side.
double pushNeeded(const Wall& wall, const Vec& step, const Box& steps) {
  // The level is piecewise linear in the push, and bends where a coordinate meets a side of the box.
  const auto level = [&](double push) {
    return wall.level + wall.normal.dot(nearestIn(steps, step + push * wall.normal));
  };
  double low = -wall.push;
  double below = level(low);
  if (below >= 0) return low;
  double high = infinity;
  double above = 0;
  for (int axis = 0; axis < maxDimension; ++axis) {
    for (const double side : {steps.lo[axis], steps.hi[axis]}) {
      const double bend = (side - step[axis]) / wall.normal[axis];
      if (std::isnan(bend) || bend <= low || bend >= high) continue;
      const double there = level(bend);
      (there < 0 ? low : high) = bend;
      (there < 0 ? below : above) = there;
    }
  }
  return high < infinity ? low + (high - low) * below / (below - above) : low - below / wall.normal.squaredNorm();
}

/// The step in `steps` nearest to `step` that the walls allow, by Hildreth's method. Any multipliers give a true bound,
/// so it need not converge.
Vec pushInside(std::span<Wall> walls, Vec step, const Box& steps) {
  const auto relax = [&](int sweeps, const auto& needed) {
    for (Vec before = Vec::Constant(infinity); sweeps > 0 && step != before; --sweeps) {
      before = step;
      for (Wall& wall : walls) {
        const double change = std::max(needed(wall), -wall.push);
        wall.push += change;
        step += change * wall.normal;
      }
    }
  };
  // In a small box each sweep moves only by the box's size, so several walls first settle without it.
  if (walls.size() > 1)
    relax(200, [&](const Wall& wall) { return -(wall.level + wall.normal.dot(step)) / wall.normal.squaredNorm(); });
  relax(walls.size() > 1 ? 10 : 1, [&](const Wall& wall) { return pushNeeded(wall, step, steps); });
  return step;
}

/// Whether the walls, weighted by their pushes, add up to one that no point within `reach` of the centre obeys.
bool contradict(std::span<const Wall> walls, const Enclosure& enclosure, const Vec& reach) {
  double most = 0;
  std::array<Interval, maxDimension> slopes;
  for (const Wall& wall : walls) {
    most += wall.push * (wall.level + 8 * epsilon * (std::abs(wall.level) + wall.normal.cwiseAbs().dot(reach)));
    for (int axis = 0; axis < maxDimension; ++axis)
      slopes[axis] = slopes[axis] + Interval(wall.push * wall.sign) * enclosure.functions[wall.function].slope[axis];
  }
  for (int axis = 0; axis < maxDimension; ++axis) most += slopes[axis].magnitude() * reach[axis];
  return most < 0;
}

}  // namespace

/// The least of slope · (u − centre) + penalty(u) over the box and the slopes, less its rounding.
double Bounds::leastChange(const Box& box, const Vec& centre, const Slopes& slopes) const {
  double sum = 0;
  for (int axis = 0; axis < problem_.dimension; ++axis) {
    // Offsets from the centre keep their digits in a box that is a few ulps wide.
    const double target = problem_.point[axis] - centre[axis];
    const auto least = [&](double slope, double lo, double hi) {
      const double step = std::clamp(target - problem_.lambda * slope, lo, hi);
      const double penalty = problem_.penalty(step - target);
      const double change = slope * step + penalty - 2 * epsilon * (std::abs(slope * step) + penalty);
      return std::isnan(change) ? -infinity : change;
    };
    sum += std::min(least(slopes[axis].hi, box.lo[axis] - centre[axis], 0),
                    least(slopes[axis].lo, 0, box.hi[axis] - centre[axis]));
  }
  return sum;
}

/// A minimizer is point − lambda g for a subgradient g, unless the region's side stops it.
bool Bounds::contract(Box& box, const Box& region, const Vec& steady) const {
  for (int axis = 0; axis < problem_.dimension; ++axis) {
    if (steady[axis] == 0) continue;
    const Interval move = Interval(problem_.lambda) * whole_.functions.back().slope[axis];
    const double slack = 4 * epsilon * (std::abs(problem_.point[axis]) + move.magnitude());
    if (!std::isfinite(slack)) continue;
    const auto allowed = [&](double at) { return std::clamp(at, region.lo[axis], region.hi[axis]); };
    box.lo[axis] = std::max(box.lo[axis], allowed(problem_.point[axis] - move.hi - slack));
    box.hi[axis] = std::min(box.hi[axis], allowed(problem_.point[axis] - move.lo + slack));
    if (box.lo[axis] > box.hi[axis]) return false;
  }
  return true;
}

/// The mean value form along the steady axes, and plain intervals across the others.
void Bounds::boundBySlopes(Bound& bound, const Vec& centre, const Vec& steady) {
  const Vec size = bound.box.size();
  const Vec rough = (steady.array() > 0).select(0, size);
  Slopes slopes = whole_.functions.back().slope;
  Box section = bound.box;
  for (int axis = 0; axis < maxDimension; ++axis) {
    if (steady[axis] == 0) slopes[axis] = Interval(0);
    if (steady[axis] > 0) section.lo[axis] = section.hi[axis] = centre[axis];
    bound.loss[axis] = size[axis] * slopes[axis].width();
  }
  double base = 0;
  if (rough.isZero(0)) {
    problem_.spend(1);
    base = problem_.objective.value(centre);
  } else {
    problem_.enclose(section, {}, piece_);
    base = piece_.functions.back().value.lo;
    const double spread = piece_.functions.back().value.width() + problem_.penalty(section.centre()) -
                          problem_.penalty(nearestIn(section, problem_.point));
    bound.loss = spread < infinity ? Vec(bound.loss + spread * rough / largest(rough)) : rough;
  }
  const double lower = base - 2 * epsilon * std::abs(base) + leastChange(bound.box, centre, slopes);
  if (!(lower > bound.lower)) return;
  bound.lower = lower;
  bound.lows.clear();
  if (rough.isZero(0) && whole_.open.empty()) {
    bound.lows = {nearestIn(bound.box, problem_.point - problem_.lambda * middleSlope(whole_.functions.back()))};
  }
}

/// Where its kinks' tests have the signs of `branches_`, a piece is at least itself less any positive multiples of
/// them. With the right multiples this is tight to second order, while slopes across a kink lose to first order.
Bound Bounds::boundPiece(const Box& box) {
  problem_.enclose(box, branches_, piece_);
  const Vec centre = box.centre();
  const Vec nearest = nearestIn(box, problem_.point);
  problem_.objective.evaluate(centre, branches_, values_);
  boost::container::static_vector<Wall, mostWalls> walls;
  for (const int seam : whole_.open) {
    const int function = problem_.objective.seams()[seam].function;
    const Dual<Interval>& test = piece_.functions[function];
    const double sign = branches_[seam];
    if (!smooth(test)) continue;
    if (sign > 0 ? test.value.hi < 0 : test.value.lo > 0) return {box, infinity, {}};
    const Vec normal = sign * middleSlope(test);
    if (!std::isnormal(normal.squaredNorm()) || walls.size() + 2 > mostWalls) continue;
    walls.push_back({function, sign, sign * values_[function], normal});
    if (const Constraint* wall = problem_.set.wallAt(seam); wall != nullptr && wall->equality)
      walls.push_back({function, -sign, -sign * values_[function], -normal});
  }
  if (problem_.set.outside(piece_)) return {box, infinity, {}};
  const size_t count = walls.size();
  const Dual<Interval>& f = piece_.functions.back();
  Bound bound{box, leastValue(piece_) + problem_.penalty(nearest), {nearest}};
  if (!smooth(f)) return bound;

  const std::span used(walls.data(), count);
  const Vec step =
      pushInside(used, problem_.point - centre - problem_.lambda * middleSlope(f), {box.lo - centre, box.hi - centre});
  if (count > 1) problem_.spend(8.0 * count);
  if (problem_.constrained && contradict(used, piece_, box.size() / 2)) return {box, infinity, {}};
  double base = values_.back() - 2 * epsilon * std::abs(values_.back());
  Slopes slopes = f.slope;
  for (const Wall& wall : used) {
    const double multiplier = wall.push / problem_.lambda;
    base -= multiplier * (wall.level + 2 * epsilon * std::abs(wall.level));
    for (int axis = 0; axis < problem_.dimension; ++axis)
      slopes[axis] = slopes[axis] - Interval(multiplier * wall.sign) * piece_.functions[wall.function].slope[axis];
  }
  for (int axis = 0; axis < problem_.dimension; ++axis) bound.loss[axis] = box.size()[axis] * slopes[axis].width();
  if (const double lower = base + leastChange(box, centre, slopes); lower > bound.lower) {
    bound.lower = lower;
    bound.lows.front() = nearestIn(box, centre + step);
  }
  return bound;
}

bool Bounds::fewPieces() const {
  const auto isCone = [&](int seam) { return problem_.objective.seams()[seam].cone >= 0; };
  const auto isKink = [&](int seam) { return problem_.set.wallAt(seam) == nullptr; };
  return !whole_.open.empty() && std::ranges::count_if(whole_.open, isKink) <= mostKinks &&
         std::ranges::none_of(whole_.open, isCone);
}

void Bounds::boundByPieces(Bound& bound, double ceiling) {
  Bound all{bound.box, infinity, {}};
  branches_.assign(problem_.objective.seams().size(), freeBranch);
  boost::container::static_vector<int, mostKinks> open;
  for (const int seam : whole_.open) {
    branches_[seam] = negativeBranch;
    if (problem_.set.wallAt(seam) == nullptr) open.push_back(seam);
  }
  for (unsigned signs = 0; signs < 1U << open.size(); ++signs) {
    for (size_t at = 0; at < open.size(); ++at) branches_[open[at]] = signs >> at & 1 ? positiveBranch : negativeBranch;
    const Bound piece = boundPiece(bound.box);
    if (piece.lower > ceiling || piece.lower == infinity) continue;
    if (!(piece.lower > -infinity)) return;
    all.lows.push_back(piece.lows.front());
    if (piece.lower < all.lower) std::tie(all.lower, all.loss) = std::pair(piece.lower, piece.loss);
  }
  if (all.lower >= bound.lower) bound = std::move(all);
}

std::optional<Bound> Bounds::inside(const Box& box, const Box& region, double ceiling) {
  problem_.enclose(box, {}, whole_);
  const double least = leastValue(whole_);
  const Vec steady = steadyAxes(whole_);
  Bound bound{box, -infinity, {}};
  if (least == infinity || problem_.set.outside(whole_)) return {};
  if (problem_.set.inside(whole_) && !contract(bound.box, region, steady)) return {};
  const Vec nearest = nearestIn(bound.box, problem_.point);
  if (least > -infinity) bound.lower = least + problem_.penalty(nearest);
  if (bound.lower > ceiling) return {};
  bound.lows = {nearest};
  boundBySlopes(bound, bound.box.centre(), steady);
  if (bound.lower <= ceiling && fewPieces()) boundByPieces(bound, ceiling);
  if (bound.lower > ceiling || bound.lower == infinity) return {};
  return bound;
}

bool Bounds::excludesOutside(const Box& cube, double ceiling) {
  for (int side = 0; side < 2 * problem_.dimension; ++side) {
    const int axis = side / 2;
    Bound bound{problem_.cube(problem_.point, infinity), -infinity, {}};
    (side % 2 == 0 ? bound.box.lo : bound.box.hi)[axis] = (side % 2 == 0 ? cube.hi : cube.lo)[axis];
    problem_.enclose(bound.box, {}, whole_);
    const Vec nearest = nearestIn(bound.box, problem_.point);
    const double least = leastValue(whole_);
    if (least == infinity || problem_.set.outside(whole_) || least + problem_.penalty(nearest) > ceiling) continue;
    boundBySlopes(bound, nearest, steadyAxes(whole_));
    if (!(bound.lower > ceiling)) return false;
  }
  return true;
}

}  // namespace crease::proximal
