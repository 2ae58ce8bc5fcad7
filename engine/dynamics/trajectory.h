#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/basics/facts.h"
#include "engine/basics/geometry.h"

namespace crease {

class Walker;

enum class Status : std::uint8_t { Finished, Stationary, Diverged, LeftDomain, CutShort };

enum class EventKind : std::uint8_t { Cross, Slide, Leave, Rest };

/// A moment at which the flow meets or leaves a kink.
struct Event {
  EventKind kind;
  double time;
  Vec point;
};

/// A moment at which the flow could have gone several ways.
struct Fork {
  double time;
  Vec point;
  std::vector<Vec> velocities;  ///< The steepest first. Zero if it may also stay.
  int taken = 0;
};

/// A run has diverged once a coordinate or its value has grown by this much, from 1 or from its start.
constexpr double divergence = 1e100;
constexpr const char* divergenceNote = "The point or its value has grown past 1e100.";

inline bool outgrown(double now, double first) { return std::abs(now) > divergence * std::max(1.0, std::abs(first)); }

struct Trajectory {
  std::vector<Vec> points;  ///< The start first.
  std::vector<double> values;
  std::vector<double> times;  ///< For a method with steps, the sum of the steps so far.
  std::vector<double> calls;  ///< For a method with steps, the oracle calls so far.
  std::vector<Event> events;
  std::vector<Fork> forks;
  Facts facts;  ///< What else the method has to show, such as a certificate.
  Status status = Status::Finished;
  bool unique = true;     ///< False if it had to choose among several solutions.
  bool certified = true;  ///< False if a step is the best that a search found, with no proof.
  std::string note;       ///< Why it stopped early, in a sentence.
  /// The method as it was before some of its steps, in order, from which `narrate` replays any step.
  std::vector<std::shared_ptr<const Walker>> checkpoints;

  void add(const Vec& point, double value, double time) {
    points.push_back(point);
    values.push_back(value);
    times.push_back(time);
  }

  void stop(Status why, std::string sentence) {
    status = why;
    note = std::move(sentence);
  }

  /// Stops the run if its last point has gone too far, and says whether it has.
  bool checkDivergence() {
    const bool far =
        outgrown(largest(points.back()), largest(points.front())) || outgrown(values.back(), values.front());
    if (far) stop(Status::Diverged, divergenceNote);
    return far;
  }
};

constexpr std::string_view nameOf(Status status) {
  return std::array{"finished", "stationary", "diverged", "left-domain", "cut-short"}.at(static_cast<size_t>(status));
}

constexpr std::string_view nameOf(EventKind kind) {
  return std::array{"cross", "slide", "leave", "rest"}.at(static_cast<size_t>(kind));
}

}  // namespace crease
