#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/basics/geometry.h"
#include "engine/basics/settings.h"
#include "engine/formula/statement.h"

namespace crease {

struct Edit;
struct Lesson;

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
  int seed = 1;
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
  Statement problem;
  std::string beside;                            ///< Another formula, shown side by side with all else the same.
  std::map<std::string, Slider> parameters;      ///< May hold names that the formula no longer uses.
  Box box{Vec::Constant(-2), Vec::Constant(2)};  ///< Only the ranges of the variables count, and so for points.
  std::vector<double> probe{0, 0};
  std::set<std::string> layers;  ///< The names of the optional layers that are on.
  /// The layers' own sliders, by the names of their symbols.
  std::map<std::string, Slider> scales{
      {"delta", {0.5, 0.01, 2}}, {"epsilon", {0.25, 0, 2}}, {"lambda", {0.25, 0.01, 2}}};
  SettingValues options;  ///< The layers' settings.
  int sliceAxis = 2;      ///< With three variables, the map is across this axis, through the probe.
  std::vector<Run> runs;
  std::string align = "steps";  ///< One of `alignNames()`: what runs have in common at one position of the timeline.
  Camera camera;
  std::string view = "all";        ///< One of `viewNames()`.
  std::string theme = "light";     ///< One of `themeNames()`.
  std::optional<double> position;  ///< On the timeline, in steps. Without one, it is at the end.

  double speed = 1;                      ///< Of playback, as a multiple of the usual.
  std::shared_ptr<const Lesson> lesson;  ///< Its pages, if it has any. All the rest is then how `page` stands now.
  int page = 0;
  bool operator==(const Scene&) const = default;

  [[nodiscard]] std::map<std::string, double> parameterValues() const;
  /// The box, flat along the axes that are not variables.
  [[nodiscard]] Box region(int dimension) const;
  /// Throws InputError if the value does not fit.
  void apply(const Edit& edit);
};

/// graph, map, subgradients, charts, all
const std::vector<std::string>& viewNames();
/// steps, calls, time
const std::vector<std::string>& alignNames();
/// light, dark
const std::vector<std::string>& themeNames();

/// Throws InputError unless each side of the box, in `dimension` variables, can be told apart into pixels.
void checkBox(const Box& box, int dimension);

}  // namespace crease
