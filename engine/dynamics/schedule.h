#pragma once

#include <string>
#include <vector>

#include "engine/formula/formula.h"
#include "engine/tape/tape.h"

namespace crease {

/// A setting that is a formula in the step number k = 0, 1, ..., and is never negative.
class Schedule {
 public:
  Schedule(std::string name, std::string text, const ParameterValues& parameters);

  /// Throws InputError if it is undefined or negative there.
  double at(int k);

 private:
  std::string name_;
  std::string text_;
  Tape tape_;
  std::vector<double> slots_;
};

}  // namespace crease
