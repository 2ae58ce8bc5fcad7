// What holds for any Lipschitz function: Theorems 3.10 and 3.11 of Davis and Drusvyatskiy, and the count of steps
// between them.
#include "engine/calculus/goldstein.h"

#include <fmt/format.h>

#include "engine/dynamics/batches.h"
#include "engine/dynamics/schedule.h"
#include "engine/monitors/constants.h"
#include "engine/monitors/guarantees.h"
#include "engine/monitors/minimizers.h"
#include "engine/monitors/quantities.h"

namespace crease::monitors {
namespace {

/// The chance that the count of oracle calls may exceed its bound.
constexpr double failure = 0.01;

/// It holds at every point, so for other methods it is about the step that Goldstein's would take from there.
void uniformDecrease(Subject& subject, Report& report) {
  report.sense = Sense::AtLeast;
  const std::optional<Schedule> own =
      subject.method.name == "goldstein" ? std::optional(Schedule(subject.request, "delta")) : std::nullopt;
  report.use({"delta", "δ", own ? own->at(0) : subject.around.delta});
  const Samples samples = subject.sample(subject.last + 1, subject.f.cost(), [&](int k, Trial& trial) {
    const double delta = own ? own->at(k) : subject.around.delta;
    const Vec g = goldsteinAt(subject, k, delta, trial).minNorm;
    const double promised = delta * g.stableNorm();
    const Vec& point = subject.run.points[k];
    if (trial.doubtful || promised <= 16 * subject.roundingAt(point)) return Row{undefined, undefined};
    return Row{subject.valueAt(k) - subject.f.value(point - delta * g.stableNormalized()), promised};
  });
  report.measured = samples.column(0);
  if (!samples.fault.empty()) throw Unmet("f is not Lipschitz within δ of the run. " + samples.fault);
  if (std::isnan(leastSoFar(report.measured).values.back()) && samples.doubts == 0)
    throw Unmet("it needs g ≠ 0, and the Goldstein set holds 0 all along the run");
  report.note = samples.note();
  report.tolerance = 1e-6;
  report.noise = subject.rounding();
  report.promise(samples);
}

struct Count {
  double steps = 0;  ///< The most that there can be.
  double epsilon = 0;
  Box region;
};

/// Each step lowers f by more than δε, or for INGD a quarter of that.
Count countSteps(Subject& subject, Report& report) {
  const std::string& name = subject.method.name;
  if (name != "goldstein" && name != "ingd")
    throw Unmet(fmt::format("it is about the methods 'goldstein' and 'ingd', and this run is of '{}'", name));
  if (name == "ingd" && Batches(subject.request).sampled())
    throw Unmet("it is about f itself, and this run sees batches");
  const double delta = report.use({"delta", "δ", positiveSetting(subject.request, "delta")});
  const double epsilon = report.use({"epsilon", "ε", nonnegativeSetting(subject.request, "epsilon")});
  if (epsilon == 0) throw Unmet("it needs a positive ε");
  const Box region = regionOf(subject, {}, delta);
  lipschitzOn(subject, region);
  const double gap = report.use(Minimizers(subject, region).initialGap());
  return {(name == "ingd" ? 4 : 1) * gap / (delta * epsilon), epsilon, region};
}

void steps(Subject& subject, Report& report) {
  if (subject.method.continuous) throw Unmet("the flow has no steps");
  report.measured = tabulate(subject.last + 1, [](int k) { return k; });
  if (subject.method.name == "ingd") report.statement = R"(\text{steps} ≤ 4Δ/(δε))";
  const double most = countSteps(subject, report).steps;
  report.promise([&](int) { return most; });
}

/// After n rounds of INGD's inner loop E‖g‖² ≤ 16L²/(n + 1). So 64L²/ε² rounds end it three times out of four, and
/// 2 log(N/γ) times as many end all N inner loops with probability 1 − γ. A round asks for a value and a gradient.
void calls(Subject& subject, Report& report) {
  const std::vector<double>& made = subject.run.calls;
  if (std::ssize(made) <= subject.last) throw Unmet("the run asks no oracle");
  report.measured = tabulate(subject.last + 1, [&](int k) { return made[k]; });
  if (subject.method.name == "goldstein") report.statement = R"(\text{Goldstein sets} ≤ Δ/(δε) + 1)";
  const Count count = countSteps(subject, report);
  double most = std::floor(count.steps) + 1;
  if (subject.method.name == "ingd") {
    const double slope = report.use(lipschitzOn(subject, count.region));
    report.use({"gamma", "γ", failure});
    report.force = Force::WithProbability;
    most *= 2 * (std::ceil(64 * square(slope / count.epsilon)) + 1) * std::ceil(2 * std::log(most / failure));
  }
  report.promise([&](int) { return most; });
}

}  // namespace

std::vector<Guarantee> goldsteinGuarantees() {
  return {
      {"goldstein-descent", "Goldstein's uniform decrease",
       R"(f(x) − f(x − δg/‖g‖) ≥ δ‖g‖\text{ for the shortest }g ∈ ∂_{δ}f(x))", R"(\text{drop in }f)", uniformDecrease},
      {"goldstein-steps", "Steps to a (δ, ε)-stationary point", R"(\text{steps} ≤ Δ/(δε))", R"(\text{steps})", steps},
      {"oracle-calls", "Oracle calls to a (δ, ε)-stationary point",
       R"(\text{calls} ≤ 2N(⌈64L^{2}/ε^{2}⌉ + 1)⌈2\log(N/γ)⌉,\quad N = ⌊4Δ/(δε)⌋ + 1)", R"(\text{calls})", calls}};
}

}  // namespace crease::monitors
