#include "app/cli/report.h"

#include <fmt/format.h>

#include <chrono>

#include "app/cli/task.h"
#include "engine/basics/pending_file.h"
#include "engine/basics/text.h"

namespace crease::cli {

Json jsonOf(const Vec& point, int dimension) { return coordinatesOf(point.array() + 0.0, dimension); }

void printJson(const Json& object, const Bulk& bulk) {
  std::string text = object.dump(-1, ' ', false, Json::error_handler_t::replace);
  text.pop_back();
  fmt::print("{}", text);
  for (const auto& [name, print] : bulk) {
    fmt::print(",\"{}\":", name);
    print();
  }
  fmt::print("}}\n");
}

void printRow(std::string_view label, std::string_view text) { fmt::print("{:<21} {}\n", label, text); }

double timed(const Options& options, const std::function<void()>& work) {
  double best = infinity;
  for (int left = parseCount(options.repeat, "--repeat", 1, 1'000'000); left > 0; --left) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

Budget searchBudget(const Options& options, const Problem& problem, double operations) {
  const double effort = parseNumber(options.effort, "--effort");
  if (effort <= 0) throw InputError("--effort must be more than 0.");
  return Budget(effort * std::max(operations, 3e4 * problem.whole->cost()));
}

std::string outputFormat(const std::string& file, const std::vector<std::string>& known) {
  std::string extension = lowerCase(std::filesystem::path(file).extension().string());
  if (std::ranges::count(known, extension) == 0)
    throw InputError(fmt::format("The name '{}' must end in {}.", file, fmt::join(known, " or ")));
  const PendingFile trial(file);
  return extension;
}

}  // namespace crease::cli
