#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/basics/marks.h"
#include "engine/study/workbench.h"

namespace crease {

/// Something that goes evenly from one value to another: a parameter, a scale such as δ, the tilt or the probe.
struct Sweep {
  std::string name;
  std::vector<double> from;
  std::vector<double> to;

  /// Reads `NAME=FROM:TO`, or a bare name for the whole of its slider. Throws InputError.
  static Sweep parse(const std::string& text, const Scene& scene);
  [[nodiscard]] std::vector<double> at(double share) const;
  void apply(Scene& scene, double share) const;
};

/// What moves in a film.
struct Motion {
  std::optional<std::string> play;  ///< steps, phases or none. Without one: steps, unless there is a sweep.
  std::optional<Range> range;       ///< The part of the timeline that plays.
  std::optional<Sweep> sweep;
  std::optional<double> orbit;  ///< In degrees. Without one: a whole turn if nothing else moves.
  bool revealed = false;        ///< A still of a lesson shows the answer.
};

/// One frame: it depends on nothing but this, so a scene gives the same frames on any machine.
struct Shot {
  Scene scene;
  bool revealed = true;  ///< A lesson's answer shows.
};

/// Turns a scene and a motion into shots. A lesson's pages follow one another.
class Script {
 public:
  /// If it `moves` it studies each page once, and throws InputError for one that has no picture. If not, it has only
  /// its `still`.
  Script(const Scene& scene, Motion motion, const Detail& detail, Workbench& bench, bool moves);

  /// How long it is, unless told otherwise.
  [[nodiscard]] double seconds() const;
  [[nodiscard]] Shot still() const;
  [[nodiscard]] Shot frame(int index, int count) const;
  /// A shot for each step or phase, or of a sweep for a few values, or for each page and its answer. If there are more
  /// than `most`, evenly spaced ones. Only positions are held.
  [[nodiscard]] std::vector<double> stops(int most) const;
  [[nodiscard]] Shot stop(double place) const;

 private:
  struct Act {
    Shot shot;
    Range played{0, 0};
    double seconds = 0;
    int phases = 0;  ///< In its first step.
  };

  void addAct(Shot shot, double reading);
  [[nodiscard]] Shot at(const Act& act, double share) const;
  [[nodiscard]] std::vector<double> positionsOf(const Act& act, int most) const;

  Motion motion_;
  Detail detail_;
  Workbench& bench_;
  Scene scene_;
  std::vector<Act> acts_;
};

/// How long a timeline of that many steps takes to play. With none, how long the graph takes to turn once.
double playSeconds(double length, double speed);

/// How long a phase of a step is shown.
constexpr double phaseSeconds = 1.1;
/// A phase is shown as it is this long before its end.
constexpr double phaseInstant = 1e-6;

/// The stretches of the timeline that the phases in the picture take, in order.
std::vector<Range> phasesOf(const Picture& picture);

}  // namespace crease
