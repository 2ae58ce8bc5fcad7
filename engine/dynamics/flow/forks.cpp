#include "engine/dynamics/flow/forks.h"

#include <algorithm>

namespace crease {
namespace {

/// The slowest way that lingers, or null.
const Way* stayOf(const std::vector<Way>& ways) {
  const Way* stay = nullptr;
  for (const Way& way : ways) {
    if (way.lingers && (stay == nullptr || way.velocity.norm() < stay->velocity.norm())) stay = &way;
  }
  return stay;
}

}  // namespace

/// Regimes can change several times within rounding of one junction, which is one fork.
bool Chooser::stillAtLastFork() const {
  const Vec& point = flow_.points.back();
  return !flow_.forks.empty() &&
         largest(point - flow_.forks.back().point) <= 1e-9 * std::max(largest(point), largest(flow_.points.front()));
}

Chooser::Choice Chooser::choose(Germ& germ) {
  std::vector<Way> ways = waysFrom(germ);
  const Vec steepest = ways.front().velocity;
  if (const std::optional<Way> extra = plan_.formal ? formalWay(germ, ways) : std::nullopt)
    ways.insert(ways.begin(), *extra);
  const double time = flow_.times.back();
  const double leavesAt = std::exchange(leavesAt_, -1);
  if (ways.size() == 1) return {ways.front()};

  const Way* stay = stayOf(ways);
  if (leavesAt < 0 && !stillAtLastFork()) {
    const size_t count = flow_.forks.size();
    Fork& fork = flow_.forks.emplace_back(Fork{time, flow_.points.back()});
    for (const Way& way : ways) fork.velocities.push_back(way.velocity);
    // A slider can take a way away, so one that is not there falls back on the first.
    if (count < plan_.branches.size() && plan_.branches[count] < std::ssize(ways)) fork.taken = plan_.branches[count];
    flow_.unique = false;
    const Way& taken = ways[fork.taken];
    intent_ = taken.velocity;
    if (plan_.wait == 0 || stay == nullptr) return {taken};
    if (taken.lingers) intent_ = steepest;
    leavesAt_ = time + plan_.wait;
    return {taken.lingers ? taken : *stay, plan_.wait};
  }
  if (stay != nullptr && leavesAt - time > 1e-12 * leavesAt && leavesAt > 0) {
    leavesAt_ = leavesAt;
    return {*stay, leavesAt - time};
  }
  const auto unlike = [&](const Way& way) {
    return leavesAt >= 0 && way.lingers ? infinity : (way.velocity - intent_).norm();
  };
  return {std::ranges::min(ways, {}, unlike)};
}

}  // namespace crease
