#include "views/stage.h"

#include <algorithm>

namespace crease {
namespace {

/// Phases are fractions of a step, and their ends come with rounding errors.
constexpr double instant = 1e-7;

}  // namespace

Playhead::Playhead(const Picture& picture, double position) : position_(position), length_(picture.length) {
  forEachMark(picture, [this](const Mark& mark) {
    if (std::holds_alternative<Listing>(mark.shape) && shows(mark)) phases_[mark.index] = mark.when;
  });
}

bool Playhead::shows(const Mark& mark) const {
  const bool lastsToTheEnd = position_ >= length_ - instant && mark.when.hi >= length_ - instant;
  return mark.when.lo <= position_ + instant && (position_ + instant < mark.when.hi || lastsToTheEnd);
}

double Playhead::timeOn(const Track& track, int run) const {
  const auto phase = phases_.find(run);
  if (!track.stepped || phase == phases_.end() || !std::isfinite(phase->second.hi - phase->second.lo)) return position_;
  const auto next = std::ranges::upper_bound(track.stops, position_, {}, [&](int stop) { return track.times[stop]; });
  if (next == track.stops.begin() || next == track.stops.end()) return position_;
  const double begin = track.times[next[-1]];
  const double end = track.times[*next];
  if (phase->second.hi < end - instant) return begin;
  const double leaves = std::max(phase->second.lo, begin);
  return position_ <= leaves ? begin : std::lerp(begin, end, (position_ - leaves) / (end - leaves));
}

void forEachMark(const Picture& picture, const std::function<void(const Mark&)>& visit) {
  const auto visitAll = [&](const Layer& layer) {
    if (layer) std::ranges::for_each(*layer, std::cref(visit));
  };
  visitAll(picture.landscape);
  visitAll(picture.slice);
  std::ranges::for_each(picture.overlays, visitAll);
}

void forEachMark(const Picture& picture, Space space, const std::function<void(const Mark&)>& visit) {
  forEachMark(picture, [&](const Mark& mark) {
    if ((mark.spaces & space) != 0) visit(mark);
  });
}

}  // namespace crease
