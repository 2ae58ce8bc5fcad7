#include "engine/dynamics/method.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/errors.h"
#include "engine/basics/limits.h"

namespace crease {

Method flowMethod();
Method subgradientMethod();
Method proxPointMethod();

std::span<const Method> methods() {
  static const std::vector<Method> table{flowMethod(), subgradientMethod(), proxPointMethod()};
  return table;
}

const Method& findMethod(std::string_view name) { return findNamed(methods(), "method", name); }

SettingValues settingsOf(const Method& method, const RunRequest& request) {
  return completeSettings(method.settings, request.settings);
}

Trajectory runMethod(const Method& method, RunRequest request, Budget& budget) {
  if (method.continuous && (request.time < 0 || request.time > divergence)) {
    throw InputError("The time must be between 0 and 1e100.");
  }
  if (!method.continuous && (request.steps < 0 || request.steps > limits::steps)) {
    throw InputError(fmt::format("The number of steps must be between 0 and the limit of {}.", limits::steps));
  }
  request.settings = settingsOf(method, request);
  return method.run(request, budget);
}

}  // namespace crease
