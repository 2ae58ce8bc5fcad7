#include "engine/dynamics/flow/legs.h"

#include <optional>

namespace crease {
namespace {

std::optional<EventKind> change(const Leg& before, const Leg& after) {
  if (after.firstVelocity.isZero(0)) return before.endsInTime ? std::optional(EventKind::Rest) : std::nullopt;
  if (before.firstVelocity.isZero(0)) return EventKind::Leave;
  if (after.firstJumps.size() > before.lastJumps.size()) return EventKind::Slide;
  if (after.firstJumps.size() < before.lastJumps.size()) return EventKind::Leave;
  const double turn = (after.firstVelocity - before.lastVelocity).norm();
  if (turn <= 1e-7 * after.firstVelocity.norm() || !before.endsInTime) return {};
  for (Vec normal : after.firstJumps) {
    for (const Vec& earlier : before.lastJumps) normal -= normal.dot(earlier) * earlier;
    if (normal.norm() > 1e-6) return EventKind::Slide;  // On to another kink.
  }
  return EventKind::Cross;
}

}  // namespace

std::vector<Event> eventsOf(const std::vector<Leg>& legs, double duration) {
  std::vector<Event> events;
  const Leg* before = nullptr;
  for (size_t at = 0; at < legs.size(); ++at) {
    const Leg& leg = legs[at];
    if (at + 1 < legs.size() && !leg.firstVelocity.isZero(0)) {
      // A start at the origin gives no scale, so there the distance that the flow would go at this speed stands in.
      const bool settling = before == nullptr && legs.front().point.isZero(0) &&
                            (legs[at + 1].firstVelocity - leg.firstVelocity).norm() < 1e-3 * leg.firstVelocity.norm();
      const double scale =
          settling ? duration * leg.firstVelocity.norm() : std::max(largest(leg.point), largest(legs.front().point));
      if (leg.length <= 1e-10 * scale || (leg.passesTip && (before == nullptr || leg.length <= 1e-2 * scale))) continue;
    }
    // However near the start is to where it rests, it arrives there.
    if (before == nullptr && leg.time > 0 && leg.firstVelocity.isZero(0)) before = &legs[at - 1];
    if (const std::optional<EventKind> kind = before != nullptr ? change(*before, leg) : std::nullopt) {
      events.push_back({*kind, leg.time, leg.point});
    }
    before = &leg;
  }
  return events;
}

}  // namespace crease
