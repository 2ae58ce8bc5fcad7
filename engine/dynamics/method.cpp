#include "engine/dynamics/method.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/basics/errors.h"
#include "engine/basics/limits.h"
#include "engine/calculus/continuation.h"
#include "engine/calculus/envelope.h"
#include "engine/dynamics/schedule.h"
#include "engine/dynamics/walker.h"

namespace crease {

Method flowMethod();
std::vector<Method> oracleMethods();
std::vector<Method> modelMethods();

namespace {

std::vector<Method> allMethods() {
  std::vector<Method> table{flowMethod()};
  table.front().family = "Continuous time";
  table.front().handles |= handlesConstraints;
  std::ranges::move(oracleMethods(), std::back_inserter(table));
  std::ranges::move(modelMethods(), std::back_inserter(table));
  for (Method& method : table)
    method.settings.push_back(
        {"envelope", "0", "A positive λ runs it on the Moreau envelope in place of f.", {}, true});
  return table;
}

std::string namesOfThoseWith(Handles ability) {
  std::vector<std::string> names;
  for (const Method& method : methods()) {
    if ((method.handles & ability) != 0) names.push_back(method.name);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

void requireFit(const Method& method, const Problem& problem) {
  if (!problem.constraints.empty() && (method.handles & handlesConstraints) == 0) {
    throw InputError(
        fmt::format("The method '{}' cannot keep to constraints: it is defined for the whole space, and its steps "
                    "could leave X. These can: {}.",
                    method.name, namesOfThoseWith(handlesConstraints)));
  }
  if (problem.maxOver >= 0 && (method.handles & handlesMinMax) == 0) {
    throw InputError(fmt::format("The method '{}' only minimizes. A min-max problem needs {}.", method.name,
                                 namesOfThoseWith(handlesMinMax)));
  }
}

}  // namespace

std::span<const Method> methods() {
  static const std::vector<Method> table = allMethods();
  return table;
}

const Method& findMethod(std::string_view name) { return findNamed(methods(), "method", name); }

SettingValues settingsOf(const Method& method, const RunRequest& request) {
  SettingValues values = completeSettings(method.settings, request.settings);
  const auto open = [](const auto& entry) { return entry.second == automatic; };
  if (method.suggest == nullptr || std::ranges::none_of(values, open)) return values;
  for (const auto& [name, value] : method.suggest(request)) {
    if (values.at(name) == automatic) values[name] = value;
  }
  return values;
}

SettingValues suggestedSettings(const Method& method, const RunRequest& request) {
  SettingValues values = method.suggest != nullptr ? method.suggest(request) : SettingValues();
  for (const Setting& setting : method.settings) {
    if (setting.fallback == automatic) values.erase(setting.name);
  }
  return values;
}

RunRequest prepared(const Method& method, RunRequest request) {
  if (method.continuous && (request.time < 0 || request.time > divergence)) {
    throw InputError("The time must be between 0 and 1e100.");
  }
  if (!method.continuous && (request.steps < 0 || request.steps > limits::steps)) {
    throw InputError(fmt::format("The number of steps must be between 0 and the limit of {}.", limits::steps));
  }
  if (!request.problem->constraints.empty())
    request.problem = std::make_shared<const Problem>(continuedBeyondX(*request.problem));
  request.settings = settingsOf(method, request);
  if (const double lambda = nonnegativeSetting(request, "envelope"); lambda > 0) {
    Problem envelope = envelopeProblem(*request.problem, lambda);
    envelope.parameters = request.problem->parameters;
    request.problem = std::make_shared<const Problem>(std::move(envelope));
    request.settings["envelope"] = "0";
  }
  requireFit(method, *request.problem);
  return request;
}

Trajectory runMethod(const Method& method, RunRequest request, Budget& budget) {
  request = prepared(method, std::move(request));
  return method.stepper != nullptr ? walk(*method.stepper(request), request, budget) : method.run(request, budget);
}

}  // namespace crease
