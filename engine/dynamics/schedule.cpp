#include "engine/dynamics/schedule.h"

#include <fmt/format.h>

#include "engine/formula/formula.h"
#include "engine/tape/tape.h"

namespace crease {
namespace {

Tape compileSetting(const std::string& what, const std::string& text, const ParameterValues& parameters) {
  try {
    Graph graph;
    const int output = lower(parseSchedule(text), parameters, graph);
    return {graph, output};
  } catch (const InputError& error) {
    throw InputError(fmt::format("In {}: {}", what, pointedMessage(error, text)));
  }
}

bool usesK(const Tape& tape) {
  for (int slot = 0; slot < tape.size(); ++slot) {
    if (tape[slot].op == Op::Input) return true;
  }
  return false;
}

double valueAt(const Tape& tape, int k) {
  thread_local std::vector<double> slots;
  return evaluate(tape, {static_cast<double>(k), 0.0, 0.0}, {}, slots);
}

template <class Test>
double checkedSetting(const RunRequest& request, const std::string& name, std::string_view wanted, const Test& fits) {
  const std::string& text = request.settings.at(name);
  const Tape tape = compileSetting(name, text, request.problem->parameters);
  if (usesK(tape)) throw InputError(fmt::format("The setting {} is one number, so it cannot depend on k.", name));
  const double value = valueAt(tape, 0);
  if (std::isfinite(value) && fits(value)) return value;
  throw InputError(fmt::format("The setting {} must be {}, not '{}'.", name, wanted, text));
}

}  // namespace

struct Schedule::Compiled {
  Tape tape;
  std::string name;
  std::string text;
};

Schedule::Schedule(std::string name, std::string text, const ParameterValues& parameters)
    : compiled_(std::make_shared<Compiled>(
          Compiled{compileSetting(name + ", a formula in k", text, parameters), std::move(name), std::move(text)})) {
  const double first = evaluated(0);
  if (!usesK(compiled_->tape)) constant_ = first;
}

Schedule::Schedule(const RunRequest& request, const std::string& name)
    : Schedule(name, request.settings.at(name), request.problem->parameters) {}

double Schedule::evaluated(int k) const {
  const auto& [tape, name, text] = *compiled_;
  const double value = valueAt(tape, k);
  if (value >= 0) return value;
  if (value < 0) throw InputError(fmt::format("The {} '{}' is negative at k = {}.", name, text, k));
  throw InputError(fmt::format("The {} '{}' is undefined at k = {}.{}", name, text, k,
                               k == 0 ? " Steps count from k = 0: write k+1 for k." : ""));
}

double numberSetting(const RunRequest& request, const std::string& name) {
  return checkedSetting(request, name, "a finite number", [](double) { return true; });
}

double positiveSetting(const RunRequest& request, const std::string& name) {
  return checkedSetting(request, name, "positive", [](double value) { return value > 0; });
}

double nonnegativeSetting(const RunRequest& request, const std::string& name) {
  return checkedSetting(request, name, "zero or positive", [](double value) { return value >= 0; });
}

double fractionSetting(const RunRequest& request, const std::string& name) {
  return checkedSetting(request, name, "at least 0 and less than 1",
                        [](double value) { return value >= 0 && value < 1; });
}

int countSetting(const RunRequest& request, const std::string& name, int most) {
  const auto fits = [most](double value) { return value >= 1 && value <= most && value == std::floor(value); };
  return static_cast<int>(checkedSetting(request, name, fmt::format("a whole number from 1 to {}", most), fits));
}

}  // namespace crease
