// The rates for smooth functions and for convex ones, (2) and (4) of Tian and So, for any schedule of steps. And the
// linear rate for sharp ones.
#include <fmt/format.h>

#include <algorithm>

#include "engine/monitors/constants.h"
#include "engine/monitors/guarantees.h"
#include "engine/monitors/minimizers.h"
#include "engine/monitors/quantities.h"

namespace crease::monitors {
namespace {

/// A step α ≤ 1/β lowers f by α‖∇f‖²/2, and these drops add up to at most Δ.
void smoothRate(Subject& subject, Report& report) {
  report.powerLaw = true;
  measureNamed("slope", subject, report);
  report.measured = leastSoFar(report.measured);
  const Steps steps = subgradientSteps(subject);
  if (steps.random()) throw Unmet("it is about exact gradients, and this run has noise");
  if (!subject.problem.constraints.empty()) throw Unmet("it is about problems without constraints");
  const Box region = regionOf(subject);
  const double longest = std::ranges::max(steps.alpha);
  const double beta = report.use(smoothnessOn(subject, region, (1 + 1e-9) / longest));
  if (longest * beta > 1 + 1e-9)
    throw Unmet(fmt::format("the step {:.3g} is longer than 1/β = {:.3g}", longest, 1 / beta));
  const double gap = report.use(Minimizers(subject, region).initialGap());
  const std::vector<double> time = partialSums(subject.last + 1, [&](int k) { return steps.alpha[k]; });
  report.promise([&](int k) { return std::sqrt(2 * gap / time[k + 1]); });
  if (std::ssize(report.measured.at) <= subject.last) report.force = Force::Subsampled;
}

/// A step changes the squared distance to a minimizer by at most −2α(f − min f) + α²L². A normalized step of length h
/// does as well as a plain one with α = h/L.
void convexRate(Subject& subject, Report& report) {
  report.powerLaw = true;
  const Box region = regionOf(subject);
  try {
    measureNamed("gap", subject, report);
  } catch (const Unmet&) {
    requireConvex(subject, region);
    throw;
  }
  report.measured = leastSoFar(report.measured);
  requireConvex(subject, region);
  requireConvexSet(subject, region);
  const Steps steps = subgradientSteps(subject, true);
  const std::vector<double> moments = secondMoments(subject, steps, region, report);
  const Minimizers minimizers(subject, region);
  const double far = report.use({"R", "R", minimizers.distance(subject.run.points.front()),
                                 minimizers.isolated() ? Source::Proved : Source::Estimated});
  if (steps.normalized) report.statement += R"(,\quad α = \text{step}/L)";
  const auto alpha = [&](int k) { return steps.alpha[k] / (steps.normalized ? std::sqrt(moments[k]) : 1); };
  const std::vector<double> time = partialSums(subject.last, alpha);
  const std::vector<double> waste = partialSums(subject.last, [&](int k) { return square(alpha(k)) * moments[k]; });
  report.noise = subject.rounding();
  report.promise([&](int k) { return (far * far + waste[k]) / (2 * time[k]); });
}

/// The q of steps α₀ qᵏ.
double ratioOf(const std::vector<double>& alpha) {
  const double ratio = alpha.size() > 1 ? alpha[1] / alpha[0] : undefined;
  bool geometric = ratio > 0 && ratio < 1;
  for (size_t k = 1; geometric && k < alpha.size() && alpha[k - 1] > 1e-290 * std::max(1.0, alpha[0]); ++k)
    geometric = std::abs(alpha[k] - ratio * alpha[k - 1]) <= 1e-9 * alpha[k];
  if (!geometric) throw Unmet("the steps do not shrink geometrically, as 0.1*0.95^k does");
  return ratio;
}

/// With τ = μ/L, a move of a = αL takes the distance d to at most √((1 + aρ/L)d² − 2aτd + a²). That is convex under the
/// root, so d ≤ Cqᵏ lasts if it does from d = 0 and from d = C, which means a ≤ Cq and
/// (1 − q² + aρ/L)C² − 2aτC + a² ≤ 0. The bound is the least such C that holds the start.
void sharpRate(Subject& subject, Report& report) {
  measureNamed("distance", subject, report);
  const Box region = regionOf(subject);
  const Constant rho = weakConvexityOn(subject, region);
  requireConvexSet(subject, region);
  const Minimizers minimizers(subject, region);
  const double mu = report.use(minimizers.sharpness(rho.value == 0 && rho.source == Source::Proved));
  const double slope = report.use(lipschitzOn(subject, region));
  report.use(rho);
  const Steps steps = subgradientSteps(subject, true);
  if (steps.random()) throw Unmet("it is about exact subgradients, and this run has noise");
  const double q = report.use({"q", "q", ratioOf(steps.alpha)});

  const double scale = steps.normalized ? 1 : slope;
  const double move = steps.alpha.front() * scale;
  const double tau = std::min(mu / slope, 1.0);
  const double bend = move * rho.value / slope;
  if (bend >= tau * tau) {
    throw Unmet(fmt::format("the first step is too long: it must be below {:.3g}", mu * tau / rho.value / scale));
  }
  const double lead = 1 - q * q + bend;
  if (lead > tau * tau * (1 + 1e-12))
    throw Unmet(fmt::format("the steps shrink too fast: q must be at least {:.4g}", std::sqrt(1 - tau * tau + bend)));
  const double sum = tau + std::sqrt(std::max(tau * tau - lead, 0.0));
  const double most = move * sum / lead * (1 + 1e-12);
  if (move / q > most) throw Unmet("the steps shrink too fast to make up for overshooting a minimizer");
  const double far = report.measured.values.front();
  if (far > most)
    throw Unmet(fmt::format("the start is {:.3g} from the minimizers, and these steps cover only {:.3g}", far, most));
  const double first = report.use({"C", "C", std::max({far, move / q, move / sum})});
  report.noise = 4 * subject.rounding() / mu + 1e-14 * largest(region.size());
  report.promise([&](int k) { return first * std::pow(q, k); });
}

}  // namespace

std::vector<Guarantee> classicalGuarantees() {
  return {{"convex", "Rate for convex functions", R"(\min_{i ≤ k} f(x_{i}) − \min f ≤ (R^{2} + L^{2}Σα^{2}) / (2Σα))",
           R"(\text{best }f − \min f)", convexRate},
          {"smooth", "Rate for smooth functions", R"(\min_{i ≤ k} ‖∇f(x_{i})‖ ≤ \sqrt{2Δ / Σα})", R"(\text{best }‖∇f‖)",
           smoothRate},
          {"sharp", "Linear rate under sharpness", R"(\operatorname{dist}(x_{k}, X^{*}) ≤ Cq^{k})",
           R"(\operatorname{dist}(x, X^{*}))", sharpRate}};
}

}  // namespace crease::monitors
