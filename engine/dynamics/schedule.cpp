#include "engine/dynamics/schedule.h"

#include <fmt/format.h>

namespace crease {
namespace {

Tape compileSchedule(const std::string& name, const std::string& text, const ParameterValues& parameters) {
  try {
    Graph graph;
    const int output = lower(parseSchedule(text), parameters, graph);
    return {graph, output};
  } catch (const InputError& error) {
    throw InputError(fmt::format("In {}, a formula in k: {}", name, pointedMessage(error, text)));
  }
}

}  // namespace

Schedule::Schedule(std::string name, std::string text, const ParameterValues& parameters)
    : name_(std::move(name)), text_(std::move(text)), tape_(compileSchedule(name_, text_, parameters)) {
  at(0);
}

double Schedule::at(int k) {
  const double value = evaluate(tape_, {static_cast<double>(k), 0.0, 0.0}, {}, slots_);
  if (value >= 0) return value;
  if (value < 0) throw InputError(fmt::format("The {} '{}' is negative at k = {}.", name_, text_, k));
  throw InputError(fmt::format("The {} '{}' is undefined at k = {}.{}", name_, text_, k,
                               k == 0 ? " Steps count from k = 0: write k+1 for k." : ""));
}

}  // namespace crease
