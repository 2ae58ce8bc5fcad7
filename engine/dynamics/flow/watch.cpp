#include "engine/dynamics/flow/watch.h"

#include <algorithm>

namespace crease {
namespace {

constexpr int deepestSplit = 24;
constexpr size_t mostStretches = 12;

/// A part of a step.
struct Stretch {
  double begin;
  double end;
  Moment from;
  Moment to;
};

/// Whether the stratum holds, and each guard is monotone along the stretch or cannot reach its seam, so that the ends
/// tell the whole story.
bool endsSuffice(const Regime& regime, Grip& grip, const Moment& from, const Moment& to, double duration) {
  // The cubic and its derivative lie in the hulls of their Bézier points.
  const std::array<Vec, 4> controls{from.site.point, from.site.point + duration / 3 * from.velocity,
                                    to.site.point - duration / 3 * to.velocity, to.site.point};
  if (grip.mayLetGo(Box::around(controls), from.site, to.site)) return false;
  if (regime.guards().empty()) return true;
  const Box moves = Box::around(
      std::array<Vec, 3>{duration * from.velocity, 3 * (controls[2] - controls[1]), duration * to.velocity});
  thread_local Enclosure enclosure;
  regime.objective().enclose(Box::around(controls), regime.branches(), enclosure);
  for (size_t at = 0; at < regime.guards().size(); ++at) {
    const Dual<Interval>& bounds = enclosure.functions[regime.guards()[at].function];
    if (!bounds.value.contains(0) || (from.margins[at] == 0 && to.margins[at] == 0)) continue;
    Interval rate;
    for (int axis = 0; axis < maxDimension; ++axis)
      rate = rate + bounds.slope[axis] * Interval(moves.lo[axis], moves.hi[axis]);
    if (rate.lo < 0 && rate.hi > 0 && from.margins[at] + to.margins[at] <= rate.magnitude()) return false;
  }
  return true;
}

std::optional<Moment> halfway(const Regime& regime, const Moment& from, const Moment& to, double duration) {
  return momentAt(regime, (from.site.point + to.site.point) / 2 + duration / 8 * (from.velocity - to.velocity),
                  1.5 * (to.site.point - from.site.point) / duration - (from.velocity + to.velocity) / 4);
}

}  // namespace

std::optional<Moment> momentAt(const Regime& regime, const Vec& point, const Vec& velocity) {
  const std::optional<Site> site = point.allFinite() && velocity.allFinite() ? regime.settle(point) : std::nullopt;
  if (!site) return {};
  thread_local std::vector<Rounded> values;
  regime.objective().evaluate(*site, regime.branches(), values);
  if (std::isnan(values.back().value)) return {};
  Moment moment{*site, velocity, values.back().value, {}};
  moment.margins.reserve(regime.guards().size());
  for (const Guard& guard : regime.guards()) {
    const double value = values[guard.function].value;
    moment.margins.push_back(guard.side == 0 ? std::min(0.0, guard.slack - std::abs(value)) : guard.side * value);
  }
  return moment;
}

int breachedGuard(const Moment& earlier, const Moment& later) {
  int first = -1;
  double soonest = infinity;
  for (int at = 0; at < std::ssize(later.margins); ++at) {
    const double before = earlier.margins[at];
    const double after = later.margins[at];
    const bool breached = after < 0 || (after == 0 && before > 0);
    if (!breached) continue;
    const double when = before > 0 ? before / (before - after) : 1;
    if (when < soonest) std::tie(soonest, first) = std::pair(when, at);
  }
  return first;
}

double firstBreachWithin(const Regime& regime, Grip& grip, const Moment& from, const Moment& to, double duration) {
  if (endsSuffice(regime, grip, from, to, duration)) return 1;
  double first = 1;
  std::vector<Stretch> doubtful{{0, 1, from, to}};
  for (int depth = 0; depth < deepestSplit && !doubtful.empty() && doubtful.size() <= mostStretches; ++depth) {
    std::vector<Stretch> halves;
    for (const Stretch& whole : doubtful) {
      const double length = (whole.end - whole.begin) * duration;
      const double split = (whole.begin + whole.end) / 2;
      const std::optional<Moment> middle =
          whole.begin < first ? halfway(regime, whole.from, whole.to, length) : std::nullopt;
      if (!middle) continue;
      if (breachedGuard(from, *middle) >= 0 || !(grip.covers(middle->site.point) || regime.slides(middle->site)))
        first = std::min(first, split);
      if (!endsSuffice(regime, grip, whole.from, *middle, length / 2))
        halves.push_back({whole.begin, split, whole.from, *middle});
      if (split < first && !endsSuffice(regime, grip, *middle, whole.to, length / 2))
        halves.push_back({split, whole.end, *middle, whole.to});
    }
    doubtful = std::move(halves);
  }
  return first;
}

}  // namespace crease
