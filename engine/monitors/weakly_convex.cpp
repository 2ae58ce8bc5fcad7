// The Moreau envelope as a Lyapunov function: (2.4), (2.5) and Corollary 2.1 of Davis and Drusvyatskiy, with
// c₁ = (1 − λρ)/2 and c₂ = L²/2λ. The proofs use weak convexity between an iterate and its proximal point, so the
// region holds both.
#include <fmt/format.h>

#include <algorithm>

#include "engine/calculus/proximal.h"
#include "engine/monitors/constants.h"
#include "engine/monitors/guarantees.h"
#include "engine/monitors/minimizers.h"
#include "engine/monitors/quantities.h"

namespace crease::monitors {
namespace {

/// The columns of a row: what is measured, then these.
constexpr int slopeColumn = 1;
constexpr int valueColumn = 2;
constexpr int proxColumn = 3;

/// Returns c₁.
double requireSmallLambda(const Subject& subject, const Box& region, Report& report) {
  report.constants.clear();
  const double rho = report.use(weakConvexityOn(subject, region));
  const double lambda = report.use({"lambda", "λ", subject.around.lambda});
  if (lambda * rho >= 1) throw Unmet(fmt::format("λ is too large: it must be below 1/ρ = {:.3g}", 1 / rho));
  requireConvexSet(subject, region);
  return (1 - lambda * rho) / 2;
}

struct Measured {
  Samples samples;
  Box region;
  double c1 = 0;
  double noise = 0;  ///< In a value of the envelope.
};

/// `side(k, f_λ, ∇f_λ, trial)` at each point before `end`.
Measured measureEnvelope(Subject& subject, Report& report, int end,
                         const std::function<double(int, double, const Vec&, Trial&)>& side) {
  Measured found{subject.sample(end, 100 * subject.f.cost(), [&](int k, Trial& trial) {
    const Proximal prox = proximalAt(subject, k, trial);
    const Vec& point = prox.points.back();
    const Vec gradient = prox.gradient.value_or((subject.run.points[k] - point) / subject.around.lambda);
    return Row{
        side(k, prox.value, gradient, trial), gradient.stableNorm(), prox.value, point.x(), point.y(), point.z()};
  })};
  report.measured = found.samples.column(0);
  std::vector<Vec> proximal;
  for (const Row& row : found.samples.rows) {
    proximal.push_back(toVec(std::span(row).subspan(proxColumn)));
    found.noise = std::fmax(found.noise, 1e-13 * std::abs(row[valueColumn]));
  }
  found.noise += subject.rounding();
  found.region = regionOf(subject, proximal);
  found.c1 = requireSmallLambda(subject, found.region, report);
  report.measure(found.samples);
  report.tolerance = 1e-7;
  return found;
}

void alignment(Subject& subject, Report& report) {
  report.sense = Sense::AtLeast;
  const auto leastProduct = [&](int k, double, const Vec& gradient, Trial&) {
    double least = infinity;
    for (const Vec& v : subject.f.germAt(Site::at(subject.run.points[k]))->clarke().vertices)
      least = std::min(least, v.dot(gradient));
    return least;
  };
  const Measured found = measureEnvelope(subject, report, subject.last + 1, leastProduct);
  for (const Row& row : found.samples.rows) report.bound.push_back(found.c1 * square(row[slopeColumn]));
  report.noise = found.noise / subject.around.lambda;
}

void descent(Subject& subject, Report& report) {
  report.logarithmic = false;
  if (subject.method.continuous) throw Unmet("the flow has no steps");
  const auto change = [&](int k, double value, const Vec&, Trial& trial) {
    return proximalAt(subject, k + 1, trial).value - value;
  };
  const Measured found = measureEnvelope(subject, report, subject.last, change);
  const Steps steps = subgradientSteps(subject);
  const std::vector<double> moments = secondMoments(subject, steps, found.region, report);
  for (size_t at = 0; at < found.samples.at.size(); ++at) {
    const int k = found.samples.at[at];
    const double alpha = steps.alpha[k];
    report.bound.push_back(alpha * (alpha * moments[k] / (2 * subject.around.lambda) -
                                    found.c1 * square(found.samples.rows[at][slopeColumn])));
  }
  report.noise = found.noise;
}

/// The root mean square so far, with each value weighted by the time up to the next.
Series weightedMean(Series series, const std::vector<double>& time) {
  double sum = 0;
  double weight = 0;
  for (size_t at = 0; at < series.at.size(); ++at) {
    const int k = series.at[at];
    double& value = series.values[at];
    if (std::isnan(value)) continue;
    const double square = value * value;
    const double own = time[k + 1] - time[k];
    value = std::sqrt((sum + own * square) / (weight + own));
    const double until = time[at + 1 < series.at.size() ? series.at[at + 1] : k + 1] - time[k];
    sum += until * square;
    weight += until;
  }
  return series;
}

/// The sum of the descent inequality. With α about k^(−1/2) the bound falls as k^(−1/4), up to a logarithm.
void rate(Subject& subject, Report& report) {
  report.powerLaw = true;
  const auto slope = [](int, double, const Vec& gradient, Trial&) { return gradient.stableNorm(); };
  const Measured found = measureEnvelope(subject, report, subject.last + 1, slope);
  const Steps steps = subgradientSteps(subject);
  const std::vector<double> time = partialSums(subject.last + 1, [&](int k) { return steps.alpha[k]; });

  report.measured = weightedMean(report.measured, time);
  const std::vector<double> moments = secondMoments(subject, steps, found.region, report);
  const Minimizers minimizers(subject, found.region);
  const double gap =
      report.use({"Delta", "Δ_{λ}", std::max(found.samples.rows[0][valueColumn] - minimizers.value(), 0.0),
                  minimizers.initialGap().source});
  const std::vector<double> waste = partialSums(
      subject.last + 1, [&](int k) { return square(steps.alpha[k]) * moments[k] / (2 * subject.around.lambda); });
  report.promise([&](int k) { return std::sqrt((gap + waste[k + 1]) / (found.c1 * time[k + 1])); });
  if (!found.samples.complete && !steps.random()) report.force = Force::Subsampled;
}

}  // namespace

std::vector<Guarantee> weaklyConvexGuarantees() {
  return {{"alignment", "Subgradients align with the envelope",
           R"(⟨v, ∇f_{λ}⟩ ≥ \tfrac{1}{2}(1 − λρ)‖∇f_{λ}‖^{2}\text{ for all }v ∈ ∂f)", "⟨v, ∇f_{λ}⟩", alignment},
          {"envelope-descent", "The envelope almost descends",
           R"(f_{λ}(x_{k+1}) − f_{λ}(x_{k}) ≤ −\tfrac{1}{2}α(1 − λρ)‖∇f_{λ}‖^{2} + α^{2}L^{2}/(2λ))",
           R"(\text{change in }f_{λ})", descent},
          {"envelope-rate", "Rate for weakly convex functions",
           R"(\sqrt{\frac{Σα‖∇f_{λ}‖^{2}}{Σα}} ≤ \sqrt{\frac{2Δ_{λ} + L^{2}Σα^{2}/λ}{(1 − λρ)Σα}})",
           R"(\text{r.m.s. }‖∇f_{λ}‖)", rate}};
}

}  // namespace crease::monitors
