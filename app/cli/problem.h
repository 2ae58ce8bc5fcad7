#pragma once

#include <filesystem>
#include <memory>

#include "app/cli/options.h"
#include "engine/formula/formula.h"
#include "engine/problem/objective.h"
#include "engine/scene/scene.h"

namespace crease::cli {

/// The scene that the command line names, with its options applied.
struct Problem {
  Scene scene;
  std::filesystem::path file;  ///< Empty unless it came from one.
  int boxDimension = 0;        ///< Zero if no box was given.
  size_t run = 0;              ///< The run that the options are about.
};

Problem problemOf(const Options& options);

struct Compiled {
  std::string reading;
  std::shared_ptr<const Objective> objective;
};

/// The function in as many variables as it, the box and `point` have. `point`, if given, must have all of them.
Compiled compileProblem(const Problem& problem, const std::vector<double>& point = {});

/// Runs `action`. An InputError with a place in the formula is thrown on with that place shown.
void pointingInto(const std::string& formula, const std::function<void()>& action);

/// A whole number from `least` up to the limit `most`.
int parseCount(const std::string& text, std::string_view what, int least, int most);

}  // namespace crease::cli
