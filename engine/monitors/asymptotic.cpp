// What convergence on tame functions rests on (Davis, Drusvyatskiy, Kakade and Lee): the conditions on the steps and on
// the noise, the chain rule along a path, and the energy identity of the flow.
#include <fmt/format.h>

#include <algorithm>

#include "engine/calculus/nearest.h"
#include "engine/dynamics/flow/energy.h"
#include "engine/dynamics/schedule.h"
#include "engine/monitors/constants.h"
#include "engine/monitors/guarantees.h"

namespace crease::monitors {
namespace {

/// A schedule's decay is judged at these k, and at twice them.
constexpr int early = 1 << 25;
constexpr int late = 1 << 29;
/// How well its two exponents are known.
constexpr double powerError = 2e-3;
constexpr double logarithmError = 0.05;

void requireSquareSummable(const Decay& decay) {
  if (decay.summable(2)) return;
  throw Unmet(decay.vanishes() ? "Σα² = ∞: the steps shrink too slowly, and must beat 1/√k"
                               : "Σα² = ∞: the steps do not tend to 0");
}

/// Σα² over all k: term by term, then by the trapezoid rule on a geometric grid, and the tail from the decay.
double sumOfSquares(const Subject& subject, const Decay& decay) {
  const Schedule alpha(subject.request, "step");
  double sum = square(alpha.at(0)) / 2;
  int k = 0;
  for (; k < late; k += 1 + k / 500)
    sum += (square(alpha.at(k)) + square(alpha.at(k + 1 + k / 500))) / 2 * (1 + std::floor(k / 500.0));
  const double excess = 2 * decay.power - 1;
  const double reach = excess > powerError ? 1 / excess : std::log(k) / (2 * decay.logarithm - 1);
  return sum + square(alpha.at(k)) * k * reach;
}

void stepSums(Subject& subject, Report& report) {
  const std::vector<double> alpha = stepSizes(subject);
  const auto sums = [&](int power) {
    const std::vector<double> all =
        partialSums(subject.last, [&](int k) { return power == 1 ? alpha[k] : square(alpha[k]); });
    return tabulate(subject.last + 1, [&](int k) { return all[k]; });
  };
  report.measured = sums(2);
  report.asides.push_back({"sum of steps", "Σα", sums(1)});
  report.powerLaw = true;
  const Decay decay(subject);
  if (std::isfinite(decay.power)) report.use({"p", "p", std::round(decay.power * 1e3) / 1e3, Source::Estimated});
  if (decay.summable(1)) throw Unmet("Σα < ∞: the steps shrink too fast, so the run can stall anywhere");
  requireSquareSummable(decay);
  const double total = report.use({"S", "S", sumOfSquares(subject, decay), Source::Estimated});
  report.tolerance = 1e-3;
  report.promise([&](int) { return total; });
}

/// The terms αξ have mean zero whatever came before, so their variances add.
void noiseSum(Subject& subject, Report& report) {
  const Steps steps = subgradientSteps(subject);
  if (!steps.random()) throw Unmet("the run has no noise");
  if (!subject.problem.constraints.empty()) throw Unmet("the projection on X hides the noise");
  const std::vector<Vec>& points = subject.run.points;
  Vec sum = Vec::Zero();
  std::vector<double> lengths{0};
  subject.follow([&](int k) {
    sum += points[k] - points[k + 1] - steps.alpha[k] * subject.f.subgradient(points[k]).gradient;
    lengths.push_back(sum.stableNorm());
    return 3 * subject.f.cost() + 50;
  });
  const int reached = static_cast<int>(lengths.size()) - 1;
  if (reached < subject.last) report.note = fmt::format("measured for the first {} steps", reached);
  report.logarithmic = false;
  report.measured = tabulate(reached + 1, [&](int k) { return lengths[k]; });
  requireSquareSummable(Decay(subject));
  double rows = 0;
  if (steps.batched) {
    rows = square(report.use(rowSpreadOn(subject, regionOf(subject), true)));
    if (subject.request.settings.at("batch") != "all") rows /= numberSetting(subject.request, "batch");
  }
  if (!steps.radius.empty()) report.use({"sigma", "σ", steps.radius.front()});
  const std::vector<double> variance = partialSums(
      reached, [&](int k) { return square(steps.alpha[k]) * (rows + steps.variance(k, subject.problem.dimension)); });
  report.force = Force::InExpectation;
  report.promise([&](int k) { return std::sqrt(variance[k]); });
}

/// ∫⟨g, dz⟩ along straight moves, by Gauss's two-point rule. The sum is of subgradients alone. Values only tell where
/// to halve a part, which they do down to the kinks, and at a jump in vain.
class PathIntegral {
 public:
  explicit PathIntegral(const Subject& subject) : subject_(subject), noise_(subject.rounding()) {}

  double along(const Vec& from, const Vec& to) {
    work = 0;
    const Subgradient middle = subject_.f.subgradient((from + to) / 2);
    tolerance_ = noise_ + 1e-10 * middle.gradient.stableNorm() * (to - from).stableNorm();
    return part(from, subject_.f.value(from), to, subject_.f.value(to), 0);
  }

  double work = 0;   ///< Of the last move.
  double error = 0;  ///< What all parts so far were allowed.

 private:
  double part(const Vec& from, double begin, const Vec& to, double end, int depth) {
    const Vec middle = (from + to) / 2;
    const Vec offset = (to - from) / std::sqrt(12.0);
    const Vec slopes =
        subject_.f.subgradient(middle - offset).gradient + subject_.f.subgradient(middle + offset).gradient;
    const double integral = slopes.dot(to - from) / 2;
    work += 7 * subject_.f.cost() + 100;
    if (depth == 0) tolerance_ += 1e-10 * std::abs(end - begin);
    if (std::abs(integral - (end - begin)) <= tolerance_) {
      error += tolerance_;
      return integral;
    }
    const double value = subject_.f.value(middle);
    if (depth == 48 || !std::isfinite(value))
      throw Unmet("f is not Lipschitz along the path, at " + subject_.pointText(middle));
    if (work > 1e9) throw Unmet("f varies too fast along the path to integrate");
    return part(from, begin, middle, value, depth + 1) + part(middle, value, to, end, depth + 1);
  }

  const Subject& subject_;
  double noise_;
  double tolerance_ = 0;
};

void measureDrop(const Subject& subject, Report& report) {
  report.logarithmic = false;
  report.sense = Sense::Equal;
  report.measured = tabulate(subject.last + 1, [&](int k) { return subject.valueAt(0) - subject.valueAt(k); });
}

void chainRule(Subject& subject, Report& report) {
  measureDrop(subject, report);
  PathIntegral integral(subject);
  std::vector<double> sums{0};
  try {
    subject.follow([&](int k) {
      const Vec& from = subject.run.points[k];
      const Vec& to = subject.run.points[k + 1];
      sums.push_back(sums.back() - (from == to ? 0 : integral.along(from, to)));
      return integral.work + 10;
    });
  } catch (const DomainError& error) {
    throw Unmet(std::string("f is not Lipschitz along the path. ") + error.what());
  }
  if (std::ssize(sums) <= subject.last)
    report.note = fmt::format("integrated over the first {} moves", sums.size() - 1);
  report.noise = integral.error + subject.rounding();
  report.promise([&](int k) { return k < std::ssize(sums) ? sums[k] : undefined; });
}

void energy(Subject& subject, Report& report) {
  measureDrop(subject, report);
  if (!subject.method.continuous) throw Unmet("it is about the flow, and this run takes steps");
  const FlowPlan plan = planOf(subject.request.settings);
  if (plan.formal) throw Unmet("the run follows the formal chain rule's field, not −∂f");
  struct Audit : AuditedFlow {
    bool complete = true;
  };
  const Audit audit = subject.search([&](Budget& budget) {
    const Site start = requireFeasible(subject.problem, subject.request.start, "start");
    return Audit{auditFlow(subject.problem, start, subject.request.time, plan, budget)};
  });
  // The audit takes the run's own steps, unless it is cut short.
  const std::vector<double>& times = audit.flow.times;
  const auto shared =
      std::min(std::ranges::mismatch(times, subject.run.times).in1 - times.begin(), std::ssize(audit.dissipated));
  if (shared <= subject.last)
    report.note = fmt::format("integrated up to t = {:.3g}", times[std::max<ptrdiff_t>(shared, 1) - 1]);
  report.tolerance = 1e-6;
  report.noise = subject.rounding();
  report.promise([&](int k) { return k < shared ? audit.dissipated[k] : undefined; });
}

}  // namespace

/// For α = k^(−p) (log k)^(−s), the exponent between k and 2k is about p + s / log k.
Decay::Decay(const Subject& subject) {
  const Schedule alpha(subject.request, "step");
  const auto exponent = [&](int k) { return std::log2(alpha.at(k) / alpha.at(2 * k)); };
  const auto weight = [](int k) { return std::log2(std::log(2.0 * k) / std::log(k)); };
  if (!std::isfinite(exponent(early)) || !std::isfinite(exponent(late))) {
    power = alpha.at(2 * late) < alpha.at(0) || alpha.at(2 * late) == 0 ? infinity : -infinity;
    return;
  }
  logarithm = (exponent(early) - exponent(late)) / (weight(early) - weight(late));
  power = exponent(late) - logarithm * weight(late);
  // What is no such product is judged by its latest exponent.
  if (std::abs(power - exponent(late)) > 0.25 || power < -powerError) {
    power = exponent(late);
    logarithm = 0;
  }
}

bool Decay::vanishes() const { return power > powerError || (power > -powerError && logarithm > logarithmError); }

bool Decay::summable(int exponent) const {
  const double excess = exponent * power - 1;
  return std::abs(excess) > powerError ? excess > 0 : exponent * logarithm > 1 + logarithmError;
}

std::vector<Guarantee> asymptoticGuarantees() {
  return {
      {"step-sums", "Conditions on the steps", R"(Σα = ∞,\quad Σα^{2} ≤ S < ∞,\quad α ∼ k^{−p})", "Σα^{2}", stepSums},
      {"noise-sum", "Condition on the noise", R"(‖Σαξ‖ ≤ \sqrt{Σα^{2}\,\mathbb{E}‖ξ‖^{2}} < ∞)", "‖Σαξ‖", noiseSum},
      {"chain-rule", "Chain rule along the path", R"(f(z(0)) − f(z(t)) = −∫⟨∂f(z), z'⟩\,dt)", R"(\text{drop in }f)",
       chainRule},
      {"energy", "Energy identity", R"(f(z(0)) − f(z(t)) = ∫\operatorname{dist}^{2}(0, ∂f(z))\,dt)",
       R"(\text{drop in }f)", energy}};
}

}  // namespace crease::monitors
