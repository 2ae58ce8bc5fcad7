#pragma once

#include <vector>

#include "engine/formula/formula.h"
#include "engine/formula/statement.h"
#include "engine/formula/table.h"

namespace crease {

class Random;

/// Draws the rows of a table from formulas such as `a = normal(0, 1)` and `b = 2a + outlier(0.1, 5)`.
class Sampler {
 public:
  /// Throws InputError.
  explicit Sampler(const DataSource& source);

  [[nodiscard]] Table draw(int rows, Random& random) const;

 private:
  std::vector<std::string> names_;
  std::vector<Formula> formulas_;
};

/// The table that the source describes. It must not be empty.
Table tableOf(const DataSource& source);

/// The same rows as CSV text.
std::string csvOf(const Table& table);

}  // namespace crease
