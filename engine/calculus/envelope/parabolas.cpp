#include "engine/calculus/envelope/parabolas.h"

#include "engine/formula/operations.h"

namespace crease::envelope {
namespace {

struct Entry {
  double value = infinity;
  int source = -1;
};

/// The lowest of some parabolas of one width, which are added from left to right.
class LowerEnvelope {
 public:
  explicit LowerEnvelope(double lambda) : lambda_(lambda) {}

  void add(double centre, const Entry& entry) {
    if (!std::isfinite(entry.value)) return;
    for (; !arcs_.empty(); arcs_.pop_back()) {
      const Arc& last = arcs_.back();
      const double crossing =
          (centre + last.centre) / 2 + lambda_ * (entry.value - last.entry.value) / (centre - last.centre);
      if (crossing <= last.from) continue;
      arcs_.push_back({crossing, centre, entry});
      return;
    }
    arcs_.push_back({-infinity, centre, entry});
  }

  /// Must be asked from left to right.
  Entry at(double place) {
    if (arcs_.empty()) return {};
    while (current_ + 1 < arcs_.size() && arcs_[current_ + 1].from <= place) ++current_;
    const Arc& arc = arcs_[current_];
    return {arc.entry.value + square(place - arc.centre) / (2 * lambda_), arc.entry.source};
  }

 private:
  struct Arc {
    double from;  ///< Where it starts to be the lowest.
    double centre;
    Entry entry;
  };

  double lambda_;
  std::vector<Arc> arcs_;
  size_t current_ = 0;
};

}  // namespace

std::vector<int> lowestSources(const Field& sources, const Field& targets, double lambda) {
  std::vector<Entry> entries(sources.size());
  for (int index = 0; index < sources.size(); ++index) entries[index] = {sources.values[index], index};
  size_t stride = 1;
  for (int axis = 0; axis < maxDimension; ++axis) {
    const int before = sources.counts.at(axis);
    const int after = targets.counts.at(axis);
    if (before == 1 && after == 1) continue;
    const size_t lines = entries.size() / before;
    std::vector<Entry> next(lines * after);
    for (size_t line = 0; line < lines; ++line) {
      const auto place = [&](int count, int at) { return (line / stride * count + at) * stride + line % stride; };
      LowerEnvelope lowest(lambda);
      for (int at = 0; at < before; ++at) lowest.add(sources.coordinate(axis, at), entries[place(before, at)]);
      for (int at = 0; at < after; ++at) next[place(after, at)] = lowest.at(targets.coordinate(axis, at));
    }
    entries = std::move(next);
    stride *= after;
  }
  std::vector<int> lowest(entries.size());
  std::ranges::transform(entries, lowest.begin(), &Entry::source);
  return lowest;
}

}  // namespace crease::envelope
