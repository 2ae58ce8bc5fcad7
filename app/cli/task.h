#pragma once

#include <filesystem>
#include <memory>

#include "app/cli/options.h"
#include "engine/basics/counts.h"
#include "engine/problem/problem.h"
#include "engine/scene/scene.h"

namespace crease::cli {

/// The scene that the command line names, with its options applied.
struct Task {
  Scene scene;
  std::filesystem::path file;  ///< Empty unless it came from one.
  int boxDimension = 0;        ///< Zero if no box was given.
  size_t run = 0;              ///< The run that the options are about.
};

Task taskOf(const Options& options);

struct Compiled {
  std::string reading;
  std::shared_ptr<const Problem> problem;
};

/// The function in as many variables as it, the box and `point` have. `point`, if given, must have all of them.
Compiled compileTask(const Task& task, const std::vector<double>& point = {});

/// What --grid says, from `least` up to the limit on a grid's points.
int gridCount(const Options& options, int least, int dimension);

/// The name, if it is one of those `known`. Throws InputError.
std::string choice(const std::string& name, std::string_view what, const std::vector<std::string>& known);

/// Runs `action`. An InputError with a place in the formula is thrown on with that place shown.
void pointingInto(const std::string& formula, const std::function<void()>& action);

/// The box that was given. Throws InputError if it has fewer ranges than there are variables.
Box boxOf(const Task& task, int dimension);

}  // namespace crease::cli
