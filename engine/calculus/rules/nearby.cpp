#include "engine/calculus/rules/nearby.h"

#include <algorithm>
#include <map>

#include "engine/calculus/goldstein.h"
#include "engine/calculus/rules/minkowski.h"

namespace crease {
namespace {

/// The most switches whose branches are all tried in one box.
constexpr size_t mostBranching = 5;
constexpr int mostBoxes = 6000;
/// A point counts as stationary if it is so near to one that is, in radii.
constexpr double resolution = 1e-8;

/// Proves by intervals that the gradients in a ball have some property, working outwards from the centre.
class Prover {
 public:
  /// Whether the property holds for every vector in the hull of these.
  using Claim = std::function<bool(const std::vector<Vec>&)>;

  Prover(const Objective& objective, Vec centre, double radius, Budget& budget)
      : f_(objective), centre_(std::move(centre)), radius_(radius), budget_(budget) {
    axes_.head(objective.dimension()).setOnes();
  }

  /// The nearest box in which it could not be proved, if there is one.
  std::optional<Box> obstacle(const Claim& claim) {
    // Off centre, so that the kinks through the centre do not run along the boxes' sides.
    std::multimap<double, Box> waiting{{0, {centre_ - 1.043 * radius_ * axes_, centre_ + radius_ * axes_}}};
    for (int count = 0; !waiting.empty(); ++count) {
      Box box = waiting.extract(waiting.begin()).mapped();
      if (holdsIn(box, claim)) continue;
      int axis = 0;
      const double width = box.size().maxCoeff(&axis);
      if (count > mostBoxes || budget_.spent() || width < resolution * radius_ / 2) return box;
      for (const bool upper : {false, true}) {
        const Box half = box.half(axis, upper);
        if (distanceTo(half) <= radius_) waiting.emplace(distanceTo(half), half);
      }
    }
    return {};
  }

  [[nodiscard]] double distanceTo(const Box& box) const {
    return (centre_.cwiseMax(box.lo).cwiseMin(box.hi) - centre_).stableNorm();
  }

 private:
  void enclose(const Box& box, const Branches& branches, Enclosure& enclosure) {
    budget_.spend(50 * f_.cost() + 1000);
    f_.enclose(box, branches, enclosure);
  }

  /// Adds the corners of the box of gradients, widened for rounding. False if there is no such box.
  bool addCorners(const Enclosure& enclosure, std::vector<Vec>& corners) const {
    const auto& [x, y, z] = enclosure.functions.back().slope;
    const Box slopes{{x.lo, y.lo, z.lo}, {x.hi, y.hi, z.hi}};
    if (enclosure.functions.back().value.partial || !slopes.size().allFinite()) return false;
    const Box wide = slopes.grown(1e-13 * slopes.lo.cwiseAbs().cwiseMax(slopes.hi.cwiseAbs()));
    for (int corner = 0; corner < 1 << f_.dimension(); ++corner) {
      corners.emplace_back((corner & 1) != 0 ? wide.hi.x() : wide.lo.x(), (corner & 2) != 0 ? wide.hi.y() : wide.lo.y(),
                           (corner & 4) != 0 ? wide.hi.z() : wide.lo.z());
    }
    return true;
  }

  /// A box around the gradients of several pieces holds far more than their hull, so each piece gets its own.
  bool holdsIn(const Box& cell, const Claim& claim) {
    const Box box = cell.grown(8 * Rounded::unit * cell.lo.cwiseAbs().cwiseMax(cell.hi.cwiseAbs()));
    enclose(box, {}, whole_);
    std::vector<Vec> corners;
    if (addCorners(whole_, corners) && claim(corners)) return true;
    std::vector<int> switches = whole_.open;
    std::erase_if(switches, [&](int seam) { return f_.seams()[seam].cone >= 0; });
    if (switches.empty() || switches.size() > mostBranching) return false;
    corners.clear();
    Branches branches = whole_.decided;
    for (unsigned choice = 0; choice < 1U << switches.size(); ++choice) {
      for (size_t at = 0; at < switches.size(); ++at)
        branches[switches[at]] = (choice >> at & 1U) != 0 ? positiveBranch : negativeBranch;
      enclose(box, branches, piece_);
      if (!addCorners(piece_, corners)) return false;
    }
    return claim(corners);
  }

  const Objective& f_;
  Vec centre_;
  double radius_;
  Budget& budget_;
  Vec axes_ = Vec::Zero();
  Enclosure whole_;
  Enclosure piece_;
};

/// The shortest vector gives a direction, along which every point is then checked.
Prover::Claim fartherThan(double epsilon) {
  return [epsilon](const std::vector<Vec>& points) {
    const Vec direction = minNorm(points).point.stableNormalized();
    return std::ranges::all_of(points, [&](const Vec& point) { return point.dot(direction) > epsilon; });
  };
}

/// The point, if the engine cannot tell it from a stationary one when it is blurred by `blur`.
std::optional<Vec> ifStationary(const Objective& objective, const Vec& point, double blur) {
  Site site = Site::at(point);
  site.radius.head(objective.dimension()).array() += blur;
  try {
    if (objective.germAt(site)->clarke().minNorm.isZero(0)) return Vec((point.array().abs() <= blur).select(0, point));
  } catch (const DomainError&) {
    return {};
  }
  return {};
}

RobustTest robustTest(const Objective& objective, const GoldsteinSet& set, Prover& prover, double delta) {
  if (set.nearStationarity == 0) return {set.nearPoint};
  if (set.exact || delta == 0) return {{}, delta, set.exact};
  if (const auto found = ifStationary(objective, set.nearPoint, resolution * delta)) return {found};
  const std::optional<Box> obstacle = prover.obstacle(fartherThan(0));
  if (!obstacle) return {{}, delta};
  if (const auto found = ifStationary(objective, obstacle->centre(), resolution * delta)) return {found};
  return {{}, std::min(prover.distanceTo(*obstacle), (1 - resolution) * delta)};
}

}  // namespace

NearbyStationarity nearbyStationarity(const Objective& objective, const Vec& point, double delta, double epsilon,
                                      Budget& budget) {
  const GoldsteinSet set = goldsteinSet(objective, point, delta, budget);
  Prover prover(objective, point, delta, budget);
  NearbyStationarity result;
  NearVerdict& near = result.near;
  HullVerdict& goldstein = result.goldstein;
  result.robust = robustTest(objective, set, prover, delta);
  near.point = result.robust.found.value_or(set.nearPoint);
  near.distance = result.robust.found ? 0 : set.nearStationarity;

  // Gradients that cancel leave only their own rounding, however long the others are.
  const bool cancel = set.minNorm.stableNorm() <= 1e-14 * reachOf(minNorm(set.vertices).corners);
  const Vec shortest = result.robust.found || cancel ? Vec::Zero() : set.minNorm;
  goldstein = judgeHull({set.vertices, shortest, set.exact, false}, epsilon);
  if (!goldstein.proved) {
    const Vec up = shortest.stableNormalized();
    goldstein.proved = !prover.obstacle([&](const std::vector<Vec>& gradients) {
      return std::ranges::all_of(gradients, [&](const Vec& gradient) { return gradient.dot(up) > epsilon; });
    });
  }
  near.holds = goldstein.holds && near.distance <= epsilon * (1 + 1e-13);
  near.proved =
      near.holds || set.exact || (!goldstein.holds && goldstein.proved) || !prover.obstacle(fartherThan(epsilon));
  return result;
}

}  // namespace crease
