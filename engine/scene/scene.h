#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/basics/geometry.h"
#include "engine/basics/settings.h"

namespace crease {

/// A parameter's value and the ends of its slider.
struct Slider {
  double value = 1;
  double lo = -2;
  double hi = 2;
  bool operator==(const Slider&) const = default;

  /// A slider that reaches `value` comfortably.
  static Slider around(double value);
  /// Sets the value, and moves an end if it is beyond it.
  void set(double wanted);
};

struct Run {
  std::string method = "subgradient";
  std::vector<double> from;
  int steps = 100;  ///< For a method with steps.
  double time = 5;  ///< For the flow.
  SettingValues settings;
  bool operator==(const Run&) const = default;
};

/// Where the graph is seen from, in degrees. At azimuth 0 the eye is on the positive x axis, and at 90 on the y axis.
struct Camera {
  double azimuth = -60;
  double elevation = 40;
  double zoom = 1;
  bool operator==(const Camera&) const = default;
};

/// The document: a plain value that holds all that the window shows.
struct Scene {
  std::string title;
  std::string formula;
  std::map<std::string, Slider> parameters;  ///< May hold names that the formula no longer uses.
  Box box{Vec(-2, -2, 0), Vec(2, 2, 0)};
  std::vector<double> probe{0, 0};
  std::set<std::string> layers;  ///< The names of the optional layers that are on.
  /// The layers' own sliders, by the names of their symbols.
  std::map<std::string, Slider> scales{{"delta", {0.5, 0.01, 2}}, {"lambda", {0.25, 0.01, 2}}};
  std::vector<Run> runs;
  Camera camera;
  std::string view = "all";        ///< One of `viewNames()`.
  std::string theme = "light";     ///< One of `themeNames()`.
  std::optional<double> position;  ///< On the timeline, in steps. Without one, it is at the end.
  double speed = 1;                ///< Of playback, as a multiple of the usual.
  bool operator==(const Scene&) const = default;

  [[nodiscard]] std::map<std::string, double> parameterValues() const;
};

/// graph, map, subgradients, charts, all
const std::vector<std::string>& viewNames();
/// light, dark
const std::vector<std::string>& themeNames();

/// Throws InputError unless each side of the box, in `dimension` variables, can be told apart into pixels.
void checkBox(const Box& box, int dimension);

}  // namespace crease
