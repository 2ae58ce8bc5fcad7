#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/basics/budget.h"
#include "engine/basics/settings.h"
#include "engine/dynamics/trajectory.h"
#include "engine/problem/problem.h"

namespace crease {

class Stepper;

/// The budget of a run that is not a preview: a minute or so.
constexpr double runOperations = 3e10;

/// One run of a method.
struct RunRequest {
  std::shared_ptr<const Problem> problem;
  Vec start;
  int steps = 0;
  double time = 0;
  SettingValues settings;
  std::uint64_t seed = 1;
  Box box{Vec::Constant(-2), Vec::Constant(2)};  ///< Where the user is looking, from which defaults take their scale.

  [[nodiscard]] const Objective& objective() const { return *problem->whole; }
};

/// What a method can deal with, beyond a plain function. They are flags.
enum Handles : std::uint8_t { handlesConstraints = 1, handlesMinMax = 2 };

/// The default of a setting that is worked out from the function and the box.
constexpr const char* automatic = "auto";

/// A way to move from a start. Each has a file in `methods/` and a row in `methods()`.
struct Method {
  std::string name;
  std::string title;
  std::string summary;
  bool continuous = false;  ///< It runs for a time, not for a number of steps.
  std::vector<Setting> settings;
  Trajectory (*run)(const RunRequest&, Budget&) = nullptr;  ///< Only for a method that has no stepper.
  /// Takes complete settings. Throws InputError, saying why, if they are bad or the method does not fit the problem.
  std::unique_ptr<Stepper> (*stepper)(const RunRequest&) = nullptr;
  std::string family;  ///< The heading that menus list it under.
  unsigned handles = 0;
  /// Values that suit the function and the box: at least one for each setting whose default is `automatic`.
  SettingValues (*suggest)(const RunRequest&) = nullptr;
};

std::span<const Method> methods();

/// Throws InputError, with a suggestion, if there is none of that name.
const Method& findMethod(std::string_view name);

/// The value of each of the method's settings. Throws InputError for one that it does not have.
SettingValues settingsOf(const Method& method, const RunRequest& request);

/// What a new run should set, where a method's fixed defaults may not suit the function and the box.
SettingValues suggestedSettings(const Method& method, const RunRequest& request);

/// The request as the method gets it: checked, with every setting, and on the Moreau envelope if that is asked for.
RunRequest prepared(const Method& method, RunRequest request);

/// Prepares the request, and runs it.
Trajectory runMethod(const Method& method, RunRequest request, Budget& budget);

}  // namespace crease
