#include "engine/swarm/basins.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "engine/geometry/critical.h"
#include "engine/problem/feasible.h"

namespace crease {
namespace {

/// The last quarter of a run is looked at in three windows. Its moments come in pairs, so that a zigzag averages out.
constexpr int window = 8;
constexpr double windowRatio = 1.0947;  ///< Of the mean times of two windows in a row.
/// Critical sets are looked for only as far from the box as so many of its sides.
constexpr double horizon = 10;
constexpr size_t mostUnverified = 100;

std::vector<double> tailOf(const Flock& flock) {
  std::vector<double> moments;
  const double gap = flock.continuous() ? flock.length() / 48 : std::max(2.0, std::floor(flock.length() / 48));
  for (int at = 3 * window - 1; at >= 0; --at) {
    const int pairs = at / 2;
    // Pairs at even gaps could all meet a cycle in one phase.
    const int stagger = !flock.continuous() && gap >= 8 ? 2 * (pairs % 4) : 0;
    moments.push_back(
        std::max(flock.length() - pairs * gap - stagger - at % 2 * (flock.continuous() ? gap / 2 : 1), 0.0));
  }
  return moments;
}

/// What the end of one run tells of its limit.
struct Ending {
  enum class Kind : std::uint8_t { Rests, Stays, Closes, Travels, Diverges };
  Kind kind = Kind::Travels;
  Vec aim = Vec::Zero();  ///< Its limit is within `reach` of this.
  double reach = 0;
  /// Where it would end if it slowed down as a power of the time, which it does towards a degenerate point.
  std::optional<Vec> slowAim;
  Vec end = Vec::Zero();
  double span = infinity;    ///< The radius of its last quarter, unless that grows.
  Vec first = Vec::Zero();   ///< Its mean over the first window.
  Vec last = Vec::Zero();    ///< And over the last.
  std::optional<Vec> floor;  ///< If it seems to diverge: a point beyond the lowest on its line.
};

double radiusOf(std::span<const Vec> points, const Vec& centre) {
  double squared = 0;
  for (const Vec& point : points) squared = std::max(squared, (point - centre).squaredNorm());
  return std::sqrt(squared);
}

/// The last points, if the very last one repeats an earlier one. That settles even a run that is too short for a trend.
std::span<const Vec> cycleOf(std::span<const Vec> points, double side) {
  for (size_t period = 1; period <= window; ++period) {
    const std::span<const Vec> last = points.last(period + 1);
    if (largest(last.front() - last.back()) <= 1e-12 * side) return last;
  }
  return {};
}

Ending trendOf(const Sighting& seen, const Box& box) {
  using Kind = Ending::Kind;
  const double side = largest(box.size());
  const Vec& end = seen.points.back();
  const auto part = [&](int at) { return seen.points.subspan(static_cast<size_t>(at) * window, window); };
  const std::array means{centroid(part(0)), centroid(part(1)), centroid(part(2))};
  const Vec centre = centroid(means);
  const double radius = radiusOf(seen.points, centre);
  const double earlier = (means[1] - means[0]).norm();
  const double later = (means[2] - means[1]).norm();
  const auto spread = [&](int at) { return radiusOf(part(at), means.at(at)); };
  const bool swells =
      spread(1) > 1.5 * spread(0) && spread(2) > std::max(1.5 * spread(1), 3 * spread(0)) + 1e-12 * side;
  if (!swells && (means[2] - means[0]).norm() <= radius && radius < side / 4)
    return {Kind::Stays, centre, 1.5 * radius, {}, end, radius};
  Ending ending{.end = end, .span = swells ? infinity : radius};
  if (later < earlier) {
    // Aitken's extrapolation. Slower than geometric convergence falls short of it, hence the wide reach.
    const Vec ahead = (means[2] - means[1]) * later / (earlier - later);
    const double chatter = (end - seen.points[seen.points.size() - 2]).norm();
    if (ahead.norm() < side / 20)
      ending = {Kind::Closes, means[2] + ahead, 2 * ahead.norm() + chatter, {}, end, ending.span};
    // For a distance t^−α, this is the α-th power of the ratio of the windows' times.
    if (const double fall = earlier / later / windowRatio; fall > 1.01 && fall < 1.3)
      ending.slowAim = means[2] + (means[2] - means[1]) / (fall - 1);
    if (ending.kind == Kind::Closes) return ending;
  }
  const bool leaves = (end - box.centre()).norm() > (means[0] - box.centre()).norm();
  if (later >= 0.999 * earlier && leaves && !box.grown(box.size() / 2).contains(end)) ending.kind = Kind::Diverges;
  return ending;
}

Ending endingOf(const Sighting& seen, const Flock& flock, const Box& box) {
  using Kind = Ending::Kind;
  if (seen.status == Status::Diverged) return {Kind::Diverges};
  if (seen.status == Status::Stationary) return {Kind::Rests, seen.points.back()};
  if (seen.status != Status::Finished) return {};
  Ending ending = trendOf(seen, box);
  ending.first = centroid(seen.points.first(window));
  ending.last = centroid(seen.points.last(window));
  // Only in a short run are the moments consecutive steps.
  const bool brief = !flock.continuous() && flock.length() < 3 * 48;
  const std::span<const Vec> cycle = brief ? cycleOf(seen.points, largest(box.size())) : std::span<const Vec>();
  if (ending.kind != Kind::Stays && !cycle.empty() && flock.length() >= static_cast<double>(cycle.size() - 1)) {
    const Vec centre = centroid(cycle.subspan(1));
    if (const double radius = radiusOf(cycle, centre); radius < largest(box.size()) / 4)
      ending = {Kind::Stays, centre, 1.5 * radius};
  }
  return ending;
}

/// Where f has stopped falling, or X has ended, on the line that a descending run follows.
std::optional<Vec> floorAhead(const Problem& problem, const Ending& ending, double side) {
  double value = problem.whole->value(ending.last);
  if (!(value < problem.whole->value(ending.first))) return {};
  const Vec heading = (ending.last - ending.first).stableNormalized();
  for (int round = 0; round < 8; ++round) {
    Vec point = ending.last + std::ldexp(side, 2 * round - 2) * heading;
    const double before = std::exchange(value, problem.whole->value(point));
    if (value >= before || !isFeasible(problem.constraints, point)) return point;
  }
  return {};
}

/// A run that leaves the box towards a lower minimum is only on its way.
void recallThoseWithAGoal(std::vector<Ending>& endings, const Problem& problem, const Box& box) {
  Box region = box;
  for (const Ending& ending : endings) {
    if (ending.floor) region = {region.lo.cwiseMin(*ending.floor), region.hi.cwiseMax(*ending.floor)};
  }
  if (region == box) return;
  Budget budget(3e7);
  const Critical critical = findCritical(problem, region.grown(region.size() / 2), budget);
  double least = infinity;
  for (const CriticalPoint& point : critical.points) {
    if (point.kind == CriticalKind::Minimum) least = std::min(least, point.value);
  }
  for (const CriticalCurve& curve : critical.curves) least = std::min(least, curve.value);
  for (const CriticalRegion& plateau : critical.regions) least = std::min(least, plateau.value);
  for (Ending& ending : endings) {
    if (ending.floor && least < problem.whole->value(ending.end)) ending.kind = Ending::Kind::Travels;
  }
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

  [[nodiscard]] int fateOf(const Ending& ending) const {
    if (ending.kind == Ending::Kind::Diverges) return Basins::diverged;
    const int found = ending.kind == Ending::Kind::Travels ? Basins::undecided : nearest(ending);
    return found == Basins::undecided && ending.span < side_ / 4 ? approached(ending) : found;
  }

 private:
  /// The point that a slow or noisy run is at, or on its way to.
  [[nodiscard]] int approached(const Ending& ending) const {
    const auto distance = [&](const CriticalPoint& point) { return (ending.end - point.site.point).norm(); };
    const auto point = std::ranges::min_element(critical_.points, {}, distance);
    if (point == critical_.points.end()) return Basins::undecided;
    const double miss = ending.slowAim ? (*ending.slowAim - point->site.point).norm() : infinity;
    // Chatter across a kink can hide a slow approach along it from all but the windows' means.
    const bool nears = distance(*point) < side_ / 100 &&
                       (ending.last - point->site.point).norm() < 0.97 * (ending.first - point->site.point).norm();
    const bool fits = point->kind == CriticalKind::Minimum
                          ? distance(*point) <= 2 * ending.span || nears || miss <= distance(*point) / 2
                          : point->kind == CriticalKind::Other && miss <= distance(*point) / 6;
    return fits && distance(*point) < side_ / 5 ? static_cast<int>(point - critical_.points.begin())
                                                : Basins::undecided;
  }

  [[nodiscard]] int nearest(const Ending& ending) const {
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
      const bool passes = point.kind != CriticalKind::Minimum && ending.kind == Ending::Kind::Closes;
      const double distance = (ending.aim - point.site.point).norm();
      if (!passes || distance <= ending.reach / 20 + 1e-6 * side_)
        offer(distance, ending.kind == Ending::Kind::Rests ? 0.02 : 1e-6);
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
  const double stoppingRadius = flock.stoppingRadius();
  flock.release(starts, tailOf(flock), false, budget, [&](const Sighting& seen) {
    Ending& ending = endings[seen.start] = endingOf(seen, flock, box);
    if (ending.kind == Ending::Kind::Rests) ending.reach = 1.5 * stoppingRadius;
    if (ending.kind == Ending::Kind::Diverges && seen.status == Status::Finished)
      ending.floor = floorAhead(problem, ending, side);
    basins.ends[seen.start] = seen.points.back();
    frozen[seen.start] = static_cast<char>((seen.points[1] - seen.points.back()).norm() <= 1e-9 * side);
  });
  recallThoseWithAGoal(endings, problem, box);
  const Anchors anchors(findCritical(problem, regionOf(endings, box, problem.dimension), budget), side);
  tbb::parallel_for(size_t{0}, starts.size(), [&](size_t at) { basins.fates[at] = anchors.fateOf(endings[at]); });
  basins.limits = anchors.limits();
  const size_t verified = basins.limits.size();
  for (size_t at = 0; at < starts.size(); ++at) {
    int& fate = basins.fates[at];
    const bool still =
        endings[at].kind == Ending::Kind::Rests || (endings[at].kind == Ending::Kind::Stays && frozen[at] != 0);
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
