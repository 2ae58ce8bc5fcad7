#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/basics/errors.h"
#include "engine/basics/marks.h"
#include "engine/scene/scene.h"

namespace crease {

struct Ground;
struct PageText;
struct Problem;
struct RunRequest;
struct ShownRun;

/// How large the picture will be, in device pixels. The mesh is true to half of one.
struct Detail {
  double across = 640;  ///< The longest that a side of the box appears, on the graph or the map.
  double up = 400;      ///< How tall the range of heights appears on the graph.
  bool operator==(const Detail&) const = default;
};

/// What came of a scene. All of it belongs to that one scene, so no view mixes two formulas.
struct Results {
  Scene scene;
  /// Why there is no picture. Its place, if any, is in `scene.problem.formula`.
  std::optional<InputError> error;
  /// The formula's parameters, in order of use. One that the scene lacks has the value of `Slider{}`.
  std::vector<std::string> parameters;
  Picture picture;
  /// False while the picture is coarse or a run is unfinished: better results for the same scene will follow.
  bool complete = true;
  /// Some of the picture belongs to the step at `scene.position`, so another step needs other results.
  bool followsStep = false;
  std::vector<std::string> remarks;      ///< On the reading of the problem.
  std::shared_ptr<const PageText> page;  ///< Of a lesson, with its numbers filled in.
  std::shared_ptr<const Problem> problem;
  std::shared_ptr<const Ground> ground;
  std::vector<std::shared_ptr<const ShownRun>> runs;  ///< Those that could start.
};

/// Where a point dragged to `point` lands: on a junction or a kink within `reach` (a distance along each axis), and
/// otherwise at `point` with no more digits than a pixel deserves. It lands in X if that is near, or if it must be
/// `feasible`.
Vec snap(const Results& results, const Vec& point, const Vec& reach, bool feasible = false);

/// The scene without what only the views use, so that turning and playing ask for no new results.
Scene studiedPart(Scene scene, bool followsStep);

/// The step that the timeline is in. At its end that is the last one.
int stepShown(const Scene& scene, double length);

RunRequest requestOf(const Run& run, std::shared_ptr<const Problem> problem, const Box& box);

/// A run of that method from `start`, with a length and settings that suit the function and the box.
Run suggestRun(const Results& results, const std::string& method, const Vec& start);

}  // namespace crease
