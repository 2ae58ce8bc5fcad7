#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace crease {

constexpr int mostRows = 100'000;

/// The rows that `mean` and `sum` run over.
struct Table {
  std::vector<std::string> names;  ///< As formulas spell them, in lower case.
  std::vector<std::vector<double>> rows;
  /// For each column, why a formula cannot use it, such as a cell that is no number. Empty if it can.
  std::vector<std::string> faults;
  std::vector<std::string> remarks;  ///< What the user should know of the reading, such as a column's new name.
  double weight = 1;                 ///< How many rows of the whole table each row stands for in a `sum`.

  /// The column of that name in any letter case, or −1.
  [[nodiscard]] int columnOf(std::string_view name) const;
};

/// Reads CSV or TSV text as people save it. Throws an InputError that names the line.
Table readTable(std::string_view text);

}  // namespace crease
