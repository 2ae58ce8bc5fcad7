#include "engine/swarm/basins.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "engine/geometry/critical.h"

namespace crease {
namespace {

/// The last quarter of a run is looked at in three windows. Its moments come in pairs, so that a zigzag averages out.
constexpr int window = 8;
/// Critical sets are looked for only as far from the box as so many of its sides.
constexpr double horizon = 10;
constexpr size_t mostUnverified = 100;

std::vector<double> tailOf(const Flock& flock) {
  std::vector<double> moments;
  const double gap = flock.continuous() ? flock.length() / 48 : std::max(2.0, std::floor(flock.length() / 48));
  for (int at = 3 * window - 1; at >= 0; --at) {
    const int pairs = at / 2;
    moments.push_back(std::max(flock.length() - pairs * gap - at % 2 * (flock.continuous() ? gap / 2 : 1), 0.0));
  }
  return moments;
}

/// What the end of one run tells of its limit.
struct Ending {
  enum class Kind : std::uint8_t { Stays, Closes, Travels, Diverges };
  Kind kind = Kind::Travels;
  Vec aim = Vec::Zero();  ///< Its limit is within `reach` of this.
  double reach = 0;
};

double radiusOf(std::span<const Vec> points, const Vec& centre) {
  double squared = 0;
  for (const Vec& point : points) squared = std::max(squared, (point - centre).squaredNorm());
  return std::sqrt(squared);
}

Ending endingOf(const Sighting& seen, const Box& box) {
  using Kind = Ending::Kind;
  const double side = largest(box.size());
  const Vec& end = seen.points.back();
  if (seen.status == Status::Diverged) return {Kind::Diverges};
  if (seen.status == Status::Stationary) return {Kind::Closes, end, 0};
  if (seen.status != Status::Finished) return {};
  const auto part = [&](int at) { return seen.points.subspan(static_cast<size_t>(at) * window, window); };
  const std::array means{centroid(part(0)), centroid(part(1)), centroid(part(2))};
  const Vec centre = centroid(means);
  const double radius = radiusOf(seen.points, centre);
  const double earlier = (means[1] - means[0]).norm();
  const double later = (means[2] - means[1]).norm();
  const bool swells = radiusOf(part(2), means[2]) > 3 * radiusOf(part(0), means[0]) + 1e-12 * side;
  if (!swells && (means[2] - means[0]).norm() <= radius && radius < side / 4)
    return {Kind::Stays, centre, 1.5 * radius};
  if (later < earlier) {
    // Aitken's extrapolation. Slower than geometric convergence falls short of it, hence the wide reach.
    const Vec ahead = (means[2] - means[1]) * later / (earlier - later);
    const double chatter = (end - seen.points[seen.points.size() - 2]).norm();
    if (ahead.norm() < side / 20) return {Kind::Closes, means[2] + ahead, 2 * ahead.norm() + chatter};
  }
  const bool leaves = (end - box.centre()).norm() > (means[0] - box.centre()).norm();
  return {later >= 0.999 * earlier && leaves && !box.grown(box.size() / 2).contains(end) ? Kind::Diverges
                                                                                         : Kind::Travels};
}

/// The critical sets as limits: points, then curves, then regions.
class Anchors {
 public:
  Anchors(Critical critical, double side) : critical_(std::move(critical)), side_(side) {}

  [[nodiscard]] std::vector<Limit> limits() const {
    std::vector<Limit> limits;
    limits.reserve(critical_.points.size());
    for (const CriticalPoint& point : critical_.points)
      limits.push_back({point.site.point, std::string(nameOf(point.kind))});
    limits.insert(limits.end(), critical_.curves.size(), {Vec::Zero(), "curve"});
    limits.insert(limits.end(), critical_.regions.size(), {Vec::Zero(), "region"});
    return limits;
  }

  /// `rested` allows for methods that stop near a critical point.
  [[nodiscard]] int nearest(const Ending& ending, bool rested) const {
    int found = Basins::undecided;
    int index = 0;
    double least = infinity;
    const auto offer = [&](double distance, double slack) {
      if (distance <= ending.reach + slack * side_ && distance < least) {
        least = distance;
        found = index;
      }
    };
    for (const CriticalPoint& point : critical_.points) {
      // Many runs close in on a saddle before they turn away.
      const bool passes = point.kind != CriticalKind::Minimum && ending.kind == Ending::Kind::Closes && !rested;
      const double distance = (ending.aim - point.site.point).norm();
      if (!passes || distance <= ending.reach / 20 + 1e-6 * side_) offer(distance, rested ? 0.02 : 1e-6);
      ++index;
    }
    for (const CriticalCurve& curve : critical_.curves) {
      for (size_t at = 1; at < curve.points.size(); ++at)
        offer((ending.aim - nearestOnSegment(ending.aim, curve.points[at - 1], curve.points[at])).norm(), 2e-3);
      ++index;
    }
    for (const CriticalRegion& region : critical_.regions) {
      for (const Box& cell : region.cells) {
        offer((ending.aim - ending.aim.cwiseMax(cell.lo).cwiseMin(cell.hi)).norm(), 2e-3);
        if (least == 0) break;
      }
      ++index;
    }
    return found;
  }

 private:
  Critical critical_;
  double side_;
};

/// A little more than holds the limits, on round fractions of the box.
Box regionOf(const std::vector<Ending>& endings, const Box& box, int dimension) {
  Vec margin = Vec::Zero();
  margin.head(dimension).setConstant(largest(box.size()) / 8);
  const Box far = box.grown(8 * horizon * margin);
  Box region = box;
  for (const Ending& ending : endings) {
    if (ending.kind <= Ending::Kind::Closes && far.contains(ending.aim))
      region = {region.lo.cwiseMin(ending.aim), region.hi.cwiseMax(ending.aim)};
  }
  return region.grown(margin);
}

/// Runs that stand still away from any critical set that was found, as on a cycle, share a limit if they overlap.
int unverifiedLimit(const Ending& ending, double side, size_t first, std::vector<Limit>& limits) {
  for (size_t at = first; at < limits.size(); ++at) {
    if ((limits[at].point - ending.aim).norm() <= 2 * ending.reach + 1e-6 * side) return static_cast<int>(at);
  }
  if (limits.size() - first == mostUnverified) return Basins::undecided;
  limits.push_back({ending.aim, "unverified"});
  return static_cast<int>(limits.size()) - 1;
}

void keepReached(Basins& basins) {
  std::vector<int> order(basins.limits.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](int at) { return basins.limits[at].starts == 0; });
  std::ranges::sort(order, {}, [&](int at) { return coordinatesOf(basins.limits[at].point, maxDimension); });
  std::vector<int> numbers(basins.limits.size());
  std::vector<Limit> kept;
  for (const int at : order) {
    numbers[at] = static_cast<int>(kept.size());
    kept.push_back(basins.limits[at]);
  }
  basins.limits = std::move(kept);
  for (int& fate : basins.fates) fate = fate < 0 ? fate : numbers[fate];
}

}  // namespace

double Basins::shareOf(int fate) const {
  return static_cast<double>(fate < 0 ? std::ranges::count(fates, fate) : limits[fate].starts) /
         static_cast<double>(fates.size());
}

Basins basinsOf(const Flock& flock, const Problem& problem, const Box& box, std::span<const Vec> starts,
                Budget& budget) {
  Basins basins{.fates = std::vector<int>(starts.size()), .ends = std::vector<Vec>(starts.size())};
  std::vector<Ending> endings(starts.size());
  std::vector<char> frozen(starts.size());
  const double side = largest(box.size());
  flock.release(starts, tailOf(flock), false, budget, [&](const Sighting& seen) {
    endings[seen.start] = endingOf(seen, box);
    basins.ends[seen.start] = seen.points.back();
    frozen[seen.start] = static_cast<char>((seen.points[1] - seen.points.back()).norm() <= 1e-9 * side);
  });
  const auto isRest = [](const Ending& ending) { return ending.kind == Ending::Kind::Closes && ending.reach == 0; };
  const Anchors anchors(findCritical(problem, regionOf(endings, box, problem.dimension), budget), side);
  tbb::parallel_for(size_t{0}, starts.size(), [&](size_t at) {
    const Ending& ending = endings[at];
    basins.fates[at] = ending.kind == Ending::Kind::Diverges  ? Basins::diverged
                       : ending.kind == Ending::Kind::Travels ? Basins::undecided
                                                              : anchors.nearest(ending, isRest(ending));
  });
  basins.limits = anchors.limits();
  const size_t verified = basins.limits.size();
  for (size_t at = 0; at < starts.size(); ++at) {
    int& fate = basins.fates[at];
    const bool still = isRest(endings[at]) || (endings[at].kind == Ending::Kind::Stays && frozen[at] != 0);
    if (fate == Basins::undecided && still && flock.length() > 0)
      fate = unverifiedLimit(endings[at], side, verified, basins.limits);
    if (fate < 0) continue;
    Limit& limit = basins.limits[fate];
    if (limit.starts++ == 0 && (limit.kind == "curve" || limit.kind == "region")) limit.point = endings[at].aim;
  }
  keepReached(basins);
  return basins;
}

Facts factsOf(const Basins& basins) {
  std::vector<Facts> limits;
  limits.reserve(basins.limits.size());
  for (const Limit& limit : basins.limits)
    limits.push_back(
        {{"point", limit.point}, {"share", basins.shareOf(static_cast<int>(limits.size()))}, {"kind", limit.kind}});
  return {{"starts", static_cast<double>(basins.fates.size())},
          {"limits", std::move(limits)},
          {"diverged", basins.shareOf(Basins::diverged)},
          {"undecided", basins.shareOf(Basins::undecided)}};
}

}  // namespace crease
