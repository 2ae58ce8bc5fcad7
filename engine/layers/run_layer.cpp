#include <fmt/format.h>

#include <algorithm>

#include "engine/layers/drawing.h"
#include "engine/layers/layers.h"
#include "engine/layers/shown_run.h"

namespace crease {
namespace {

constexpr int mostPoints = 200'000;

/// Lays the straight moves of a run on the graph, so that the path neither floats nor sinks in.
class Draper {
 public:
  Draper(const Objective& objective, const Frame& frame, Budget& budget)
      : objective_(objective), frame_(frame), budget_(budget) {}

  void add(const Vec& point, double time, Track& track) {
    if (!track.points.empty() && objective_.dimension() < 3)
      fill(Vec(track.points.back()), track.times.back(), point, time, 40, track);
    track.points.push_back(point);
    track.times.push_back(time);
  }

 private:
  void fill(const Vec& from, double begin, const Vec& to, double end, int depth, Track& track) {
    const double length = frame_.across(to - from);
    const Box extent = Box::around(std::array{from, to});
    const bool outside =
        (extent.lo - frame_.box.hi).head<2>().maxCoeff() > 0 || (frame_.box.lo - extent.hi).head<2>().maxCoeff() > 0;
    if (depth == 0 || length < 1 || outside || !budget_.spend(objective_.cost() + 20)) return;
    Vec middle = (from + to) / 2;
    const double chord = std::exchange(middle.z(), 0);
    middle.z() = objective_.value(middle);
    if (!std::isfinite(middle.z()) || (length < 16 && std::abs(middle.z() - chord) < 0.25 * frame_.pixel.z())) return;
    fill(from, begin, middle, (begin + end) / 2, depth - 1, track);
    track.points.push_back(middle);
    track.times.push_back((begin + end) / 2);
    fill(middle, (begin + end) / 2, to, end, depth - 1, track);
  }

  const Objective& objective_;
  const Frame& frame_;
  Budget& budget_;
};

int lastIndex(const Track& track) { return static_cast<int>(track.points.size()) - 1; }

}  // namespace

// Odd, so that a zigzag still shows both its sides.
int drawingStride(const Trajectory& trajectory) {
  return static_cast<int>(trajectory.points.size() / mostPoints * 2 + 1);
}

Mark startMark(const Objective& objective, const Vec& start, int run) {
  return {fmt::format("start {}", run), onMap | onGraph, Role::Run, Handle{lifted(objective, start)}, run};
}

std::vector<Mark> runMarks(const Objective& objective, const Frame& frame, const ShownRun& shown, Budget& budget) {
  const Trajectory& trajectory = *shown.trajectory;
  const int run = shown.index;
  std::vector<Mark> marks;
  Track path{.stepped = !shown.method->continuous};
  Track chart = path;
  Draper draper(objective, frame, budget);
  const auto envelope = shown.request.settings.find("envelope");
  const bool smoothed = envelope != shown.request.settings.end() && envelope->second != "0";
  auto event = trajectory.events.begin();
  const int last = static_cast<int>(trajectory.points.size()) - 1;
  for (int at = 0; at <= last; at = at == last ? last + 1 : std::min(last, at + drawingStride(trajectory))) {
    const double time = shown.positions[at];
    // The values of a run on the envelope are not those of the graph that it is drawn on.
    const double level = smoothed ? objective.value(trajectory.points[at]) : trajectory.values[at];
    const double height = std::isfinite(level) ? level : trajectory.values[at];
    draper.add(atHeight(trajectory.points[at], height, objective.dimension()), time, path);
    chart.points.emplace_back(time, trajectory.values[at], 0);
    chart.times.push_back(time);
    const auto due = std::exchange(event, std::find_if(event, trajectory.events.end(),
                                                       [&](const Event& e) { return e.time > trajectory.times[at]; }));
    if (!path.stepped && due == event) continue;
    if (due != event)
      marks.push_back({"event", onTimeline, Role::Run, Label{Vec(time, 0, 0), std::string(nameOf(due->kind))}, run});
    path.stops.push_back(lastIndex(path));
    chart.stops.push_back(lastIndex(chart));
  }
  marks.push_back({fmt::format("path {}", run), onMap | onGraph, Role::Run, std::move(path), run});
  marks.push_back({fmt::format("values {}", run), onChart, Role::Run, std::move(chart), run});
  return marks;
}

}  // namespace crease
