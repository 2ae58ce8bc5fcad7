#pragma once

#include <fmt/format.h>

#include <QElapsedTimer>
#include <QRegularExpression>
#include <algorithm>
#include <functional>

#include "tests/benchmarks/formulas.h"

namespace crease {

inline double milliseconds(const QElapsedTimer& timer) { return static_cast<double>(timer.nsecsElapsed()) / 1e6; }

inline double medianMilliseconds(const std::function<void(int)>& act, int count) {
  std::vector<double> times;
  for (int at = 1; at <= count; ++at) {
    QElapsedTimer timer;
    timer.start();
    act(at);
    times.push_back(milliseconds(timer));
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// Whether a row or a column is to be timed. CREASE_ROWS and CREASE_COLUMNS are patterns that choose among them.
inline bool isWanted(const char* variable, const std::string& name) {
  return QString::fromStdString(name).contains(QRegularExpression(qEnvironmentVariable(variable)));
}

inline void printHeading(const std::string& corner, const std::vector<std::string>& columns) {
  fmt::print("\n| {} | {} |\n|{}\n", corner, fmt::join(columns, " | "),
             fmt::join(std::vector<std::string_view>(columns.size() + 1, " --- |"), ""));
}

/// Heads a table that has a column for each problem, after any others.
inline void printProblemHeading(const std::string& corner, std::vector<std::string> columns = {}) {
  for (const NamedScene& problem : problems()) columns.push_back(problem.name);
  printHeading(corner, columns);
}

/// A row whose further cells come from `cells`, if it is wanted.
inline void printRow(const std::string& name, const std::function<std::string()>& cells) {
  if (!isWanted("CREASE_ROWS", name)) return;
  fmt::print("| {} | {} |\n", name, cells());
  std::fflush(stdout);
}

inline void printProblemRow(const std::string& name, const std::function<std::string(const NamedScene&)>& cell) {
  printRow(name, [&] {
    std::vector<std::string> cells;
    for (const NamedScene& problem : problems())
      cells.push_back(isWanted("CREASE_COLUMNS", problem.name) ? cell(problem) : "");
    return fmt::format("{}", fmt::join(cells, " | "));
  });
}

}  // namespace crease
