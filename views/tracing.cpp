#include "views/tracing.h"

#include <algorithm>

namespace crease {
namespace {

constexpr double shortestStretch = 0.7;
constexpr double depthTestSpacing = 1.5;
constexpr double roughStretch = 4;
constexpr size_t manyPoints = 6000;
constexpr size_t longTrack = 4000;

/// The cells of the picture that a long track has been through. Chatter goes over the same ones again and again.
class Coverage {
 public:
  Coverage(const Projection& projection, double cell)
      : reach_(projection.axes.cwiseAbs().rowwise().sum() * 1.01),
        corner_(projection.origin - reach_),
        cell_(std::max(cell, std::max(reach_.x(), reach_.y()) / 1024)),
        columns_(static_cast<size_t>(2 * reach_.x() / cell_) + 2),
        visited_(columns_ * (static_cast<size_t>(2 * reach_.y() / cell_) + 2)) {}

  /// Whether the segment goes through a new cell. A long one is judged by a few samples before it is walked.
  bool extendsTo(const Vec& from, const Vec& to) {
    constexpr int samples = 12;
    const int cells = static_cast<int>(lengthOf(pixelOf(to - from)) / cell_) + 1;
    const auto cellAt = [&](double share) -> char& {
      const Vec at = (from + share * (to - from) - corner_) / cell_;
      return visited_[std::min(
          static_cast<size_t>(std::max(at.y(), 0.0)) * columns_ + static_cast<size_t>(std::max(at.x(), 0.0)),
          visited_.size() - 1)];
    };
    const int looks = std::min(cells, samples);
    bool fresh = cells <= 2 && lastWasFresh_;
    lastWasFresh_ = false;
    for (int look = 0; look <= looks && !lastWasFresh_; ++look) lastWasFresh_ = cellAt(1.0 * look / looks) == 0;
    fresh = fresh || lastWasFresh_;
    for (int index = 0; fresh && index <= cells; ++index) cellAt(1.0 * index / cells) = 1;
    return fresh;
  }

 private:
  Vec reach_;
  Vec corner_;
  double cell_;
  size_t columns_;
  std::vector<char> visited_;
  bool lastWasFresh_ = false;  ///< Lets a slow curve cross the rest of a cell that it has just entered.
};

/// The points that a long series needs: in each column of pixels the first, the lowest, the highest and the last. It is
/// empty unless the points go from left to right.
std::vector<size_t> outlineOf(const std::vector<Vec>& points, const Projection& projection) {
  const auto across = [&](const Vec& point) { return point[projection.across]; };
  const auto up = [&](const Vec& point) { return point[projection.up]; };
  if (!projection.flat || !std::ranges::is_sorted(points, {}, across)) return {};
  std::vector<size_t> kept;
  for (auto first = points.begin(); first != points.end();) {
    const double column = projection.inCube(*first)[projection.across] + 1 / projection.axes(0, projection.across);
    const double end = across(projection.unplace(projection.origin + column * projection.axes.col(projection.across)));
    const bool gap = std::isnan(up(*first));
    const auto last = std::find_if(
        first + 1, points.end(), [&](const Vec& point) { return across(point) > end || std::isnan(up(point)) != gap; });
    const auto [lowest, highest] = std::ranges::minmax_element(first, last, {}, up);
    for (const auto point : {first, std::min(lowest, highest), std::max(lowest, highest), last - 1}) {
      if (const auto index = static_cast<size_t>(point - points.begin()); kept.empty() || index > kept.back())
        kept.push_back(index);
    }
    first = last;
  }
  return kept;
}

class Tracer {
 public:
  Tracer(const Projection& projection, const DepthMap& depth, double shortest = shortestStretch)
      : projection_(projection), depth_(depth), shortest_(shortest) {}

  /// `times` is empty for a curve that is always there.
  void addLine(const std::vector<Vec>& points, const std::vector<double>& times) {
    const std::vector<size_t> kept = points.size() > longTrack ? outlineOf(points, projection_) : std::vector<size_t>();
    if (kept.empty()) {
      if (points.size() > longTrack && !coverage_) coverage_.emplace(projection_, 0.7);
      addAll(points, times);
      return;
    }
    Track outline;
    for (const size_t index : kept) {
      outline.points.push_back(points[index]);
      if (!times.empty()) outline.times.push_back(times[index]);
    }
    addAll(outline.points, outline.times);
  }

  Tracing result;

 private:
  void addAll(const std::vector<Vec>& points, const std::vector<double>& times) {
    std::optional<Clipped> pending;
    for (size_t index = 1; index < points.size(); ++index) {
      std::optional<Clipped> part = projection_.clip(points[index - 1], points[index]);
      const bool leaves = !part || part->end < 1;
      if (part) {
        const auto timeAt = [&](double share) {
          return times.empty() ? 0 : std::lerp(times[index - 1], times[index], share);
        };
        pending = Clipped{pending ? pending->from : part->from, part->to,
                          pending ? pending->begin : timeAt(part->begin), timeAt(part->end)};
      }
      if (!pending) continue;
      const double squaredLength = (pending->to - pending->from).head<2>().squaredNorm();
      if (leaves || index + 1 == points.size() || squaredLength >= shortest_ * shortest_) {
        addSegment(*pending);
        pending.reset();
      }
    }
  }

  void addSegment(const Clipped& part) {
    if (coverage_ && !coverage_->extendsTo(part.from, part.to)) return;
    const auto at = [&](double share) { return share == 1 ? part.to : Vec(part.from + share * (part.to - part.from)); };
    const int pieces =
        depth_.nearness.empty()
            ? 1
            : static_cast<int>(lengthOf(pixelOf(part.to - part.from)) / std::max(depthTestSpacing, 2 * shortest_)) + 1;
    for (int piece = 0; piece < pieces; ++piece) {
      const double begin = 1.0 * piece / pieces;
      const double end = (piece + 1.0) / pieces;
      const bool hidden = depth_.hides(at((begin + end) / 2));
      if (piece == 0 || hidden != result.stretches.back().hidden) {
        result.stretches.push_back(
            {.from = pixelOf(at(begin)), .begin = std::lerp(part.begin, part.end, begin), .hidden = hidden});
      }
      result.stretches.back().to = pixelOf(at(end));
      result.stretches.back().end = std::lerp(part.begin, part.end, end);
    }
  }

  const Projection& projection_;
  const DepthMap& depth_;
  double shortest_;
  std::optional<Coverage> coverage_;
};

}  // namespace

Tracing trace(const Curves& curves, const Projection& projection, const DepthMap& depth, bool rough) {
  size_t points = 0;
  for (const std::vector<Vec>& line : curves.lines) points += line.size();
  const bool thinned = rough && points > manyPoints;
  Tracer tracer(projection, depth, rough ? roughStretch : shortestStretch);
  tracer.result.thinned = thinned;
  for (const std::vector<Vec>& line : curves.lines) tracer.addLine(line, {});
  return std::move(tracer.result);
}

Tracing trace(const Track& track, const Projection& projection, const DepthMap& depth, double spacing) {
  Tracer tracer(projection, depth);
  tracer.addLine(track.points, track.times);
  std::vector<Tracing::Stop>& stops = tracer.result.stops;
  if (track.stops.size() > longTrack / 4) return std::move(tracer.result);
  for (const int index : track.stops) {
    if (!projection.shows(track.points[index])) continue;
    const Vec placed = projection.place(track.points[index]);
    if (!stops.empty() && lengthOf(pixelOf(placed) - stops.back().at) < spacing) continue;
    stops.push_back({pixelOf(placed), track.times[index], depth.hides(placed)});
  }
  return std::move(tracer.result);
}

Track hopsOf(const Track& track, const Projection& projection, double highest) {
  const int parts = track.stops.size() > longTrack / 4 ? 1 : 24;
  Track hops{.stepped = true};
  for (const int stop : track.stops) {
    if (!hops.points.empty()) {
      const Vec from = projection.place(hops.points.back());
      const Vec chord = projection.place(track.points[stop]) - from;
      const double begin = hops.times.back();
      // Pixels count downwards, and the arc bulges to the upper side of its chord.
      const Vec bulge =
          std::copysign(std::min(0.2 * chord.norm(), highest), chord.x()) * Vec(chord.y(), -chord.x(), 0).normalized();
      for (int part = 1; part < parts && bulge.allFinite(); ++part) {
        const double share = 1.0 * part / parts;
        hops.points.push_back(projection.unplace(from + share * chord + 4 * share * (1 - share) * bulge));
        hops.times.push_back(std::lerp(begin, track.times[stop], share));
      }
    }
    hops.stops.push_back(static_cast<int>(hops.points.size()));
    hops.points.push_back(track.points[stop]);
    hops.times.push_back(track.times[stop]);
  }
  return hops;
}

Vec headOf(const Track& track, double position) {
  const auto after = static_cast<size_t>(std::ranges::upper_bound(track.times, position) - track.times.begin());
  if (after == 0) return track.points.front();
  const Vec& last = track.points[after - 1];
  if (after == track.times.size() || position == track.times[after - 1]) return last;
  const double share = (position - track.times[after - 1]) / (track.times[after] - track.times[after - 1]);
  return last + share * (track.points[after] - last);
}

}  // namespace crease
