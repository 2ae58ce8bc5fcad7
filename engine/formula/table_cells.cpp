#include "engine/formula/table_cells.h"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "engine/basics/errors.h"
#include "engine/basics/text.h"

namespace crease {
namespace {

constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

struct Splitting {
  char separator;
  std::vector<CellRow> rows;
  CellRow row{1};
  int lastEnd = 0;

  void addCell(std::string cell) {
    boost::algorithm::replace_all(cell, "\u00A0", " ");
    boost::algorithm::trim(cell, std::locale::classic());
    if (separator != ' ' || !cell.empty()) row.cells.push_back(std::move(cell));
  }

  void endRow(int end) {
    const bool sameBreak = std::exchange(lastEnd, end) == '\r' && end == '\n' && row.cells.empty();
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    const bool comment = !row.cells.empty() && row.cells.front().starts_with("# ");
    if (!row.cells.empty() && !comment) rows.push_back(row);
    row = {row.line + (sameBreak ? 0 : 1)};
  }
};

/// Without the spaces and apostrophes that group digits, and with a plain minus.
std::string compact(std::string cell) {
  if (std::ranges::all_of(cell, [](char c) { return c > '\''; })) return cell;
  for (const std::string_view gap : {" ", "'", "’", "\u202F", "\u2009"}) {
    for (size_t at = cell.find(gap); at != std::string::npos; at = cell.find(gap, at + 1)) {
      const size_t end = std::min(cell.find_first_not_of("0123456789", at + gap.size()), cell.size());
      if (at == 0 || end == at + gap.size() + 3 || cell.substr(at + gap.size()) == "%") cell.erase(at, gap.size());
    }
  }
  boost::algorithm::replace_all(cell, "−", "-");
  return cell;
}

/// Whether `mark` could be grouping thousands: 1,234 or 12,345,678.9.
bool mayGroup(const std::string& number, char mark) {
  const size_t begin = std::min(number.find_first_not_of("+-"), number.size());
  const size_t end = std::min(number.find_first_not_of(std::string("0123456789") + mark, begin), number.size());
  const std::vector<std::string> groups = split(std::string_view(number).substr(begin, end - begin), mark);
  return groups.size() > 1 && !groups[0].empty() && groups[0].size() <= 3 && groups[0][0] != '0' &&
         number.find(mark, end) == std::string::npos && number.find_first_of("eE") == std::string::npos &&
         std::all_of(groups.begin() + 1, groups.end(), [](const std::string& group) { return group.size() == 3; });
}

}  // namespace

std::vector<CellRow> splitCells(std::string_view text, char separator) {
  if (text.starts_with(byteOrderMark)) text.remove_prefix(byteOrderMark.size());
  const auto onCell = [](void* cell, size_t size, void* state) {
    static_cast<Splitting*>(state)->addCell({static_cast<const char*>(cell), size});
  };
  const auto onRow = [](int end, void* state) { static_cast<Splitting*>(state)->endRow(end); };
  Splitting state{separator};
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, separator);
  csv_parse(&parser, text.data(), text.size(), onCell, onRow, &state);
  csv_fini(&parser, onCell, onRow, &state);
  csv_free(&parser);
  return state.rows;
}

bool looksNumeric(const std::string& cell) {
  const std::string number = compact(cell);
  return number.find_first_not_of("0123456789.,+-eE%") == std::string::npos &&
         number.find_first_of("0123456789") < number.find_first_of("eE");
}

NumberStyle::NumberStyle(const std::vector<CellRow>& rows) {
  for (const CellRow& row : rows) {
    for (const std::string& cell : row.cells) {
      if (!looksNumeric(cell)) continue;
      const auto shows = [number = compact(cell)](char mark) {
        return std::ranges::count(number, mark) == 1 && !mayGroup(number, mark);
      };
      comma_ = comma_ || shows(',');
      point_ = point_ || shows('.');
    }
  }
}

double NumberStyle::read(const std::string& cell) const {
  if (cell.empty()) throw InputError("the cell is empty.");
  std::string number = compact(cell);
  for (const auto& [mark, decimal, other] : {std::tuple(',', comma_, point_), std::tuple('.', point_, comma_)}) {
    if (number.find(mark) == std::string::npos || !mayGroup(number, mark)) continue;
    const bool groups = std::ranges::count_if(number, boost::is_any_of(".,")) > 1 || (other && !decimal);
    if (!groups && mark == ',' && decimal == other) {
      throw InputError(fmt::format("'{}' could have a decimal comma or a thousands separator. Write it as {} or {}.",
                                   cell, boost::algorithm::replace_all_copy(number, ",", "."),
                                   boost::algorithm::erase_all_copy(number, ",")));
    }
    if (groups) std::erase(number, mark);
    break;
  }
  std::ranges::replace(number, ',', '.');
  if (number.ends_with('%')) number.replace(number.size() - 1, 1, "e-2");
  try {
    return parseNumber(number, "");
  } catch (const InputError&) {
    throw InputError(fmt::format("'{}' is not a number.", cell));
  }
}

}  // namespace crease
