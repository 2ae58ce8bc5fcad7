#pragma once

#include <memory>
#include <optional>

#include "engine/formula/formula.h"
#include "engine/formula/statement.h"
#include "engine/problem/problem.h"

namespace crease {

/// A statement whose formulas and data have been read, but whose parameters have no values yet.
class Reading {
 public:
  /// Throws InputError. It has a place only if the fault is in the main formula.
  explicit Reading(const Statement& statement);

  [[nodiscard]] int dimension() const;
  /// In the order of first use.
  [[nodiscard]] const std::vector<std::string>& parameters() const;
  /// What the user should know of the reading, such as the new name of a column.
  [[nodiscard]] std::vector<std::string> remarks() const;

  /// The whole problem, with every product and bracket written out.
  [[nodiscard]] std::string plainText() const;
  [[nodiscard]] std::string texText(const ParameterValues& values) const;

  [[nodiscard]] Problem compile(const ParameterValues& values) const;
  /// The problem on so many rows of the table, evenly spread. Its batches are of the whole table. None unless that has
  /// over twice as many.
  [[nodiscard]] std::optional<Problem> preview(const ParameterValues& values, int rows) const;

 private:
  struct Parsed;
  [[nodiscard]] Problem withData(Problem problem) const;

  std::shared_ptr<const Parsed> parsed_;
};

}  // namespace crease
