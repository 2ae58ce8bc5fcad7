#include "engine/dynamics/batches.h"

#include <fmt/format.h>

#include <mutex>
#include <set>

#include "engine/dynamics/schedule.h"
#include "engine/formula/table.h"

namespace crease {
namespace {

constexpr int largestBatch = 100'000;
constexpr double mostCachedOperations = 1e6;

/// The work of compiling a problem, in operations.
double compilingCost(const Problem& problem) { return 300 * problem.whole->cost() + 3000; }

/// Floyd's way to choose different rows, each set of them being as likely as any other.
std::vector<int> chooseRows(int count, int rows, Random& random) {
  std::set<int> chosen;
  for (int last = rows - count; last < rows; ++last) {
    if (!chosen.insert(random.below(last + 1)).second) chosen.insert(last);
  }
  return {chosen.begin(), chosen.end()};
}

std::string rowsTex(const std::vector<int>& rows) {
  std::vector<std::string> shown;
  for (size_t at = 0; at < std::min<size_t>(rows.size(), 6); ++at) shown.push_back(std::to_string(rows[at] + 1));
  return fmt::format(R"(\{{{}{}\}})", fmt::join(shown, ", "), rows.size() > shown.size() ? ", …" : "");
}

}  // namespace

struct Batches::Cache {
  std::mutex mutex;
  std::map<std::vector<int>, std::shared_ptr<const Problem>> problems;
  double operations = 0;
};

std::vector<Setting> Batches::settings(const std::string& size) {
  return {{"batch", size, "How many rows of the table each step sees, or 'all'.", {}, size == "all"},
          {"draw", "table", "Whether a batch is of the table's rows, or of new samples.", {"table", "afresh"}, true}};
}

Batches::Batches(const RunRequest& request)
    : problem_(request.problem), box_(request.box), afresh_(request.settings.at("draw") == "afresh") {
  const bool all = request.settings.at("batch") == "all";
  if (all && !afresh_) return;
  if (!problem_->table || !problem_->onRows) {
    throw InputError(
        "A batch needs a formula with mean(...) or sum(...) over a table. For noise without a table, use the method "
        "'perturbed'.");
  }
  if (afresh_ && !problem_->afresh)
    throw InputError("Only samples can be drawn afresh, and this table is not one of samples.");
  const int rows = static_cast<int>(problem_->table->rows.size());
  size_ = all ? rows : countSetting(request, "batch", largestBatch);
  if (!afresh_ && size_ >= rows) size_ = 0;
  cache_ = std::make_shared<Cache>();
}

std::string Batches::line() const {
  return fmt::format(R"(S = \text{{{} {}{}}})", size_, afresh_ ? "new sample" : "random row", size_ == 1 ? "" : "s");
}

std::shared_ptr<const Problem> Batches::compiled(const std::vector<int>& rows, Step& step) const {
  {
    const std::scoped_lock lock(cache_->mutex);
    if (const auto found = cache_->problems.find(rows); found != cache_->problems.end()) return found->second;
  }
  auto problem = std::make_shared<const Problem>(problem_->onRows(rows));
  step.charge(0, compilingCost(*problem));
  const std::scoped_lock lock(cache_->mutex);
  cache_->operations += problem->whole->cost() + 50;
  if (cache_->operations < mostCachedOperations) cache_->problems[rows] = problem;
  return problem;
}

Batch Batches::draw(Step& step, int line) const {
  if (!sampled()) return {problem_};
  Random random = step.random();
  Batch batch;
  if (afresh_) {
    batch.problem = std::make_shared<const Problem>(problem_->afresh(size_, random));
    step.charge(0, compilingCost(*batch.problem));
  } else {
    batch.rows = chooseRows(size_, static_cast<int>(problem_->table->rows.size()), random);
    batch.problem = compiled(batch.rows, step);
  }
  step.tell(line, [&](Phase& phase) {
    if (!afresh_) phase.say(R"(S = #,\quad )", rowsTex(batch.rows));
    phase.say(R"(f_{S}(x) = #\text{ against }f(x) = #)", batch.problem->whole->value(step.x), step.value);
    phase.graph(Role::Sample, batch.problem->whole.objective, box_);
  });
  return batch;
}

}  // namespace crease
