#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace crease {

/// Where the rows that `mean` and `sum` run over come from: a table, or seeded samples.
struct DataSource {
  std::string table;  ///< CSV or TSV text.
  /// Each sampled column's name and formula, which may use `normal`, `uniform` and the columns before it.
  std::vector<std::pair<std::string, std::string>> columns;
  int rows = 100;
  std::uint64_t seed = 1;
  bool operator==(const DataSource&) const = default;

  [[nodiscard]] bool empty() const { return table.empty() && columns.empty(); }
};

/// A problem as it was typed: f − g + r − ⟨tilt, x⟩ over X. What is empty is absent.
struct Statement {
  std::string formula;
  std::string minus;
  std::string plus;
  std::vector<std::string> subjectTo;
  std::string maxOver;  ///< The variable that is maximized over.
  std::vector<double> tilt;
  DataSource data;
  int variables = 0;  ///< There are at least so many, even if the formulas use fewer.
  bool operator==(const Statement&) const = default;
};

}  // namespace crease
