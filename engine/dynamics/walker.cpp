#include "engine/dynamics/walker.h"

#include <algorithm>

#include "engine/calculus/sampling.h"

namespace crease {
namespace {

/// Checkpoints thin out as a run goes on, so that replaying a step repeats at most one in so many of those before it.
constexpr int replayShare = 128;

/// The values of a function that costs so much are found in batches, if the run is long and its steps are cheap.
constexpr double dearFunction = 2000;
constexpr int foresight = 512;

/// Throws the DomainError that names the operation at fault, if there is one.
double definedValue(const Objective& objective, const Vec& point) {
  const double value = objective.value(point);
  if (std::isfinite(value)) return value;
  (void)objective.subgradient(point);
  if (std::isinf(value)) throw Overflow("The value is too large to compute with.");
  throw DomainError("The function is undefined at this point.");
}

}  // namespace

Walker::Walker(const Stepper& stepper, std::shared_ptr<const Objective> objective, const Vec& start, std::uint64_t seed)
    : stepper_(stepper.copy()),
      objective_(std::move(objective)),
      dimension_(objective_->dimension()),
      cost_(objective_->cost() + 30),
      progress_{.x = start, .value = definedValue(*objective_, start), .seed = seed},
      firstSize_(largest(start)),
      firstValue_(progress_.value) {}

Walker::Walker(const Walker& other)
    : stepper_(other.stepper_->copy()),
      objective_(other.objective_),
      dimension_(other.dimension_),
      cost_(other.cost_),
      progress_(other.progress_),
      firstSize_(other.firstSize_),
      firstValue_(other.firstValue_) {}

bool Walker::advance(Budget& budget, Narration* narration) {
  if (stopped()) return false;
  Step step(progress_, dimension_, budget, narration);
  const double time = progress_.time;
  try {
    step.charge(0, scouting_ ? 0 : foreseen_.empty() ? cost_ : BulkEvaluator::share * cost_);
    stepper_->advance(step);
    if (step.moved() || !stopped()) arrive(step);
  } catch (const OutOfBudget&) {
    step.stop(Status::CutShort, "The run used up its budget of work.");
  } catch (const DomainError& error) {
    // A start that has no subgradient is bad input, and no result.
    if (step.k == 0 && !step.moved()) (void)objective_->subgradient(step.x);
    const bool overflow = dynamic_cast<const Overflow*>(&error) != nullptr || !(largest(progress_.x) <= divergence);
    step.stop(overflow ? Status::Diverged : Status::LeftDomain, error.what());
  }
  if (progress_.k > step.k) return true;
  progress_.x = step.x;
  progress_.time = time;
  return false;
}

void Walker::arrive(Step& step) {
  if (!progress_.x.allFinite()) throw Overflow("The next iterate is too large to compute with.");
  if (!scouting_) progress_.value = valueHere();
  ++progress_.k;
  if (outgrown(largest(progress_.x), firstSize_) || outgrown(progress_.value, firstValue_))
    step.stop(Status::Diverged, divergenceNote);
}

double Walker::valueHere() {
  if (!foreseen_.empty()) {
    const auto [point, value] = foreseen_.back();
    foreseen_.pop_back();
    if (point == progress_.x && std::isfinite(value)) return value;
    foreseen_.clear();
  }
  return definedValue(*objective_, progress_.x);
}

std::vector<Vec> Walker::scout(int count) const {
  Walker ahead(*this);
  ahead.scouting_ = true;
  std::vector<Vec> points;
  try {
    while (std::ssize(points) < count) {
      if (Budget budget(cost_); !ahead.advance(budget) || budget.spent()) break;
      points.push_back(ahead.progress_.x);
    }
  } catch (const InputError&) {
    return points;  // The run itself tells of it, if it gets so far.
  }
  return points;
}

void Walker::foresee(const std::vector<Vec>& points, const BulkEvaluator& function) {
  const std::vector<double> values = function.values(points);
  foreseen_.clear();
  for (size_t at = points.size(); at-- > 0;) foreseen_.emplace_back(points[at], values[at]);
}

Trajectory walk(const Stepper& stepper, const RunRequest& request, Budget& budget) {
  Walker walker(stepper, request.problem->whole.objective, request.start, request.seed);
  const Progress& now = walker.progress();
  Trajectory run;
  const int expected = std::min(request.steps, 1 << 20) + 1;
  run.points.reserve(expected);
  for (std::vector<double>* numbers : {&run.values, &run.times, &run.calls}) numbers->reserve(expected);
  const auto record = [&] {
    run.add(now.x, now.value, now.time);
    run.calls.push_back(now.calls);
  };
  record();
  const Objective& f = *walker.objective();
  bool foresees = f.cost() > dearFunction && request.steps >= foresight && Budget(budget).spend(foresight * f.cost());
  std::optional<BulkEvaluator> bulk;
  for (int due = 0; now.k < request.steps && !walker.stopped();) {
    if (foresees && now.k % foresight == 0) {
      const std::vector<Vec> points = walker.scout(std::min(foresight, request.steps - now.k));
      foresees = std::ssize(points) == foresight;
      if (foresees && !bulk) bulk.emplace(f);
      if (bulk) walker.foresee(points, *bulk);
    }
    if (now.k >= due) {
      run.checkpoints.push_back(std::make_shared<Walker>(walker));
      due = now.k + 1 + now.k / replayShare;
    }
    if (walker.advance(budget)) record();
  }
  run.calls.back() = now.calls;
  run.stop(now.status, now.note);
  run.unique = now.choice.empty();
  run.certified = now.doubt.empty();
  for (const std::string& remark : {now.choice, now.doubt, now.remark}) {
    if (!remark.empty()) run.note += (run.note.empty() ? "" : " ") + remark;
  }
  run.facts = walker.stepper().facts();
  return run;
}

Narration narrate(const Trajectory& run, int k, Budget& budget) {
  const auto after =
      std::ranges::upper_bound(run.checkpoints, k, {}, [](const auto& walker) { return walker->progress().k; });
  if (after == run.checkpoints.begin()) return {};
  Walker walker(*after[-1]);
  Narration narration{walker.stepper().lines()};
  while (walker.progress().k < k && !walker.stopped()) walker.advance(budget);
  walker.advance(budget, &narration);
  return narration;
}

}  // namespace crease
