#pragma once

#include <string>
#include <string_view>
#include <vector>

// The cells of CSV text, and the numbers in them.
namespace crease {

struct CellRow {
  int line = 0;
  std::vector<std::string> cells;  ///< Without surrounding spaces. The last is not empty.
};

/// Leaves out empty rows and comments.
std::vector<CellRow> splitCells(std::string_view text, char separator);

/// Whether it is a number in some country's spelling.
bool looksNumeric(const std::string& cell);

/// How one table spells its numbers: 1,234.5 or 1.234,5.
class NumberStyle {
 public:
  explicit NumberStyle(const std::vector<CellRow>& rows);

  /// Throws InputError if the cell is no number, or could be two.
  [[nodiscard]] double read(const std::string& cell) const;

 private:
  // Whether some cell shows beyond doubt that the mark is a decimal one.
  bool comma_ = false;
  bool point_ = false;
};

}  // namespace crease
