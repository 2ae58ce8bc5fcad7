#pragma once

#include <memory>
#include <optional>
#include <string>

#include "engine/dynamics/method.h"

namespace crease {

/// A setting that is a formula in the step number k = 0, 1, ..., and is never negative. Copies are cheap.
class Schedule {
 public:
  Schedule(std::string name, std::string text, const std::map<std::string, double>& parameters);
  Schedule(const RunRequest& request, const std::string& name);

  /// Throws InputError if it is undefined or negative there.
  [[nodiscard]] double at(int k) const { return constant_ ? *constant_ : evaluated(k); }

 private:
  struct Compiled;
  [[nodiscard]] double evaluated(int k) const;

  std::shared_ptr<const Compiled> compiled_;
  std::optional<double> constant_;
};

/// A setting that is one finite number, typed as a formula in the problem's parameters. These throw InputError.
double numberSetting(const RunRequest& request, const std::string& name);
double positiveSetting(const RunRequest& request, const std::string& name);
double nonnegativeSetting(const RunRequest& request, const std::string& name);
/// At least 0, and less than 1.
double fractionSetting(const RunRequest& request, const std::string& name);
/// A whole number from 1 to `most`.
int countSetting(const RunRequest& request, const std::string& name, int most);

}  // namespace crease
