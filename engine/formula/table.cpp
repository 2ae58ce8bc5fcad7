#include "engine/formula/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <map>
#include <set>

#include "engine/basics/errors.h"
#include "engine/basics/text.h"
#include "engine/formula/functions.h"
#include "engine/formula/operations.h"
#include "engine/formula/table_cells.h"

namespace crease {
namespace {

using Rows = std::vector<CellRow>;

bool hasNumber(const CellRow& row) { return std::ranges::any_of(row.cells, looksNumeric); }

size_t filled(const CellRow& row) { return row.cells.size() - std::ranges::count(row.cells, ""); }

/// The width that most rows with numbers have.
size_t usualWidth(const Rows& rows) {
  std::map<size_t, int> counts{{0, 0}};
  for (const CellRow& row : rows) counts[row.cells.size()] += static_cast<int>(hasNumber(row));
  return std::max_element(counts.rbegin(), counts.rend(), [](auto a, auto b) { return a.second < b.second; })->first;
}

/// The first row of names that is as wide as the data and has data under it. Titles and notes come before it.
Rows::const_iterator headerOf(const Rows& rows) {
  const size_t width = usualWidth(rows);
  const auto heads = [&](const CellRow& row, const CellRow& next) {
    return !hasNumber(row) && row.cells.size() >= width && filled(row) + 1 >= width && hasNumber(next);
  };
  return std::ranges::adjacent_find(rows, heads);
}

/// A comma is tried last, since with another separator it may be a decimal comma.
Rows rowsOf(std::string_view text) {
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    Rows rows = splitCells(text, separator);
    if (usualWidth(rows) > 1 && headerOf(rows) != rows.end()) return rows;
  }
  return splitCells(text, '\t');
}

/// "Mass (kg)" is `mass`, and "Run time" is `run_time`.
std::string nameOf(const std::string& heading) {
  std::string name = lowerCase(heading.substr(0, heading.find_first_of("([", 1)));
  const auto foreign = [](unsigned char c) { return c < 128 && std::isalnum(c) == 0; };
  std::ranges::replace_if(name, foreign, '_');
  boost::algorithm::trim_if(name, boost::is_any_of("_"));
  return name;
}

bool isTaken(const std::string& name) {
  static const std::set<std::string> taken{"x", "y", "z", "x1", "x2", "x3", "x_1", "x_2", "x_3", "e", "pi"};
  return taken.contains(name) || findFunction(name) != nullptr;
}

void readNames(const CellRow& header, Table& table) {
  for (const std::string& heading : header.cells) {
    std::string name = nameOf(heading);
    if (isTaken(name)) {
      std::erase(name, '_');
      name += "_data";
      table.remarks.push_back(fmt::format("The column '{}' is called {} in formulas.", heading, name));
    }
    if (const int twin = table.columnOf(name); twin >= 0)
      table.faults[twin] = fmt::format("Line {} of the table names two columns '{}'.", header.line, name);
    table.names.push_back(name);
    table.faults.emplace_back();
  }
}

/// A last row that is a note or a total, and no observation.
bool isFooter(const CellRow& row, size_t width) {
  static const std::set<std::string> totals{"total", "totals", "sum", "mean", "average", "grand_total"};
  return (width > 1 && filled(row) == 1 && !hasNumber(row)) || totals.contains(nameOf(row.cells.front()));
}

}  // namespace

int Table::columnOf(std::string_view name) const {
  const auto found = std::ranges::find(names, lowerCase(name));
  return found == names.end() || name.empty() ? -1 : static_cast<int>(found - names.begin());
}

Table readTable(std::string_view text) {
  if (text.find('\0') != std::string_view::npos)
    throw InputError("The table is not UTF-8 text. Save it as \"CSV UTF-8\", not as a workbook or as UTF-16.");
  Rows rows = rowsOf(text);
  const auto found = headerOf(rows);
  if (found == rows.end())
    throw InputError("The table needs a row of column names, such as a,b, and rows of numbers under it.");
  const CellRow header = std::move(rows[found - rows.cbegin()]);
  rows.erase(rows.begin(), found + 1);
  std::erase_if(rows, [&](const CellRow& row) { return row.cells == header.cells; });

  Table table;
  readNames(header, table);
  for (; rows.size() > 1 && isFooter(rows.back(), header.cells.size()); rows.pop_back())
    table.remarks.push_back(fmt::format("Line {} of the table is left out, as a note or a total.", rows.back().line));
  if (std::ssize(rows) > mostRows) throw InputError(fmt::format("The table is past the limit of {} rows.", mostRows));

  const NumberStyle style(rows);
  for (CellRow& row : rows) {
    if (row.cells.size() > header.cells.size()) {
      throw InputError(fmt::format("Line {} of the table has {} cells, but there are {} column names.", row.line,
                                   row.cells.size(), header.cells.size()));
    }
    row.cells.resize(header.cells.size());
    std::vector<double>& numbers = table.rows.emplace_back(row.cells.size(), undefined);
    for (size_t column = 0; column < numbers.size(); ++column) {
      if (!table.faults[column].empty()) continue;
      try {
        numbers[column] = style.read(row.cells[column]);
      } catch (const InputError& error) {
        table.faults[column] =
            fmt::format("Line {} of the table, column '{}': {}", row.line, header.cells[column], error.what());
      }
    }
  }
  return table;
}

}  // namespace crease
