#include "engine/monitors/quantities.h"

#include <fmt/format.h>

#include "engine/calculus/envelope.h"
#include "engine/calculus/goldstein.h"
#include "engine/geometry/local_geometry.h"
#include "engine/monitors/constants.h"
#include "engine/monitors/minimizers.h"
#include "engine/problem/feasible.h"

namespace crease::monitors {
namespace {

Minimizers minimizersOf(Subject& subject) {
  return {subject, subject.run.status == Status::Diverged ? subject.around.box : regionOf(subject)};
}

Gauge value(Subject& subject) {
  return {subject.smoothed() ? subject.f.cost() : 0, [&subject](int k, Trial&) { return subject.valueAt(k); }};
}

Gauge gap(Subject& subject) {
  return {value(subject).cost, [&subject, least = minimizersOf(subject).value()](int k, Trial&) {
            return std::max(subject.valueAt(k) - least, 0.0);
          }};
}

Gauge slope(Subject& subject) {
  return {100 * subject.f.cost() + 1000, [&subject](int k, Trial&) {
            const Vec& point = subject.run.points[k];
            if (!isFeasible(subject.problem.constraints, point)) return undefined;
            // The flow and proximal steps reach a curved kink only to a few ulps.
            return minNormOver(subject.f, subject.problem.constraints, computedSite(point)).point.stableNorm();
          }};
}

Gauge goldstein(Subject& subject) {
  return {subject.f.cost(), [&subject](int k, Trial& trial) {
            return goldsteinAt(subject, k, subject.around.delta, trial).minNorm.stableNorm();
          }};
}

Gauge near(Subject& subject) {
  return {subject.f.cost(), [&subject](int k, Trial& trial) {
            return goldsteinAt(subject, k, subject.around.delta, trial).nearStationarity;
          }};
}

Gauge envelope(Subject& subject) {
  return {subject.f.cost(), [&subject](int k, Trial& trial) { return proximalAt(subject, k, trial).value; }};
}

Gauge envelopeSlope(Subject& subject) {
  return {subject.f.cost(), [&subject](int k, Trial& trial) {
            const std::optional<Vec> gradient = proximalAt(subject, k, trial).gradient;
            if (!gradient) throw Unmet("the envelope has a kink at " + subject.pointText(subject.run.points[k]));
            return gradient->stableNorm();
          }};
}

Gauge distance(Subject& subject) {
  const Minimizers minimizers = minimizersOf(subject);
  return {minimizers.cost() < 100 ? 0 : minimizers.cost(),
          [&subject, minimizers](int k, Trial&) { return minimizers.distance(subject.run.points[k]); },
          minimizers.isolated() ? "" : "estimated, since the minimizers are not isolated"};
}

Gauge manifold(Subject& subject) {
  const Manifold stratum = activeManifold(subject).stratum;
  return {stratum.cost(), [&subject, stratum](int k, Trial&) { return stratum.distance(subject.run.points[k]); }};
}

Gauge step(Subject& subject) {
  if (subject.method.continuous || subject.request.settings.contains("step"))
    return {0, [alpha = stepSizes(subject)](int k, Trial&) { return alpha[k]; }};
  const std::vector<double>& times = subject.run.times;
  return {0, [&](int k, Trial&) { return k < subject.last ? times[k + 1] - times[k] : undefined; }};
}

Gauge move(Subject& subject) {
  if (subject.method.continuous) throw Unmet("the flow has no steps");
  const std::vector<Vec>& points = subject.run.points;
  return {0, [&](int k, Trial&) { return k < subject.last ? (points[k + 1] - points[k]).stableNorm() : undefined; }};
}

}  // namespace

std::span<const Quantity> quantities() {
  static const std::vector<Quantity> table{
      {"f", "Value", "f", false, value},
      {"gap", "Gap to the minimum", R"(f − \min f)", true, gap},
      {"slope", "Shortest subgradient", R"(\operatorname{dist}(0, ∂f))", true, slope},
      {"goldstein", "Goldstein measure", R"(\operatorname{dist}(0, ∂_{δ}f))", true, goldstein},
      {"near", "Near-stationarity", R"(\operatorname{dist}(0, ∂f(x + δB)))", true, near},
      {"envelope", "Moreau envelope", "f_{λ}", false, envelope},
      {"envelope_slope", "Slope of the envelope", "‖∇f_{λ}‖", true, envelopeSlope},
      {"distance", "Distance to the minimizers", R"(\operatorname{dist}(x, X^{*}))", true, distance},
      {"manifold", "Distance to the manifold", R"(\operatorname{dist}(x, M))", true, manifold},
      {"step", "Step size", "α_{k}", true, step},
      {"move", "Length of the move", "‖x_{k+1} − x_{k}‖", true, move}};
  return table;
}

void measureNamed(std::string_view name, Subject& subject, Report& report) {
  const Gauge gauge = findNamed(quantities(), "quantity", name).gauge(subject);
  if (gauge.cost == 0) {
    subject.afford(10.0 * subject.last);
    Trial trial;
    report.measured = tabulate(subject.last + 1, [&](int k) { return gauge.at(k, trial); });
  } else {
    report.measure(
        subject.sample(subject.last + 1, gauge.cost, [&](int k, Trial& trial) { return Row{gauge.at(k, trial)}; }));
  }
  if (!gauge.note.empty()) report.note = gauge.note + (report.note.empty() ? "" : "; " + report.note);
}

Report watch(const Quantity& quantity, Subject& subject) {
  std::string title = quantity.title;
  for (const auto& [symbol, scale] : {std::pair("δ", subject.around.delta), std::pair("λ", subject.around.lambda)}) {
    if (quantity.tex.find(symbol) != std::string::npos) title += fmt::format(", {} = {:.3g}", symbol, scale);
  }
  return complete({.title = title, .up = quantity.tex, .logarithmic = quantity.logarithmic},
                  [&](Report& report) { measureNamed(quantity.name, subject, report); });
}

GoldsteinSet goldsteinAt(const Subject& subject, int k, double delta, Trial& trial) {
  GoldsteinSet set = goldsteinSet(subject.f, subject.run.points[k], delta, trial.budget);
  trial.doubtful = trial.doubtful || !set.complete;
  return set;
}

Proximal proximalAt(const Subject& subject, int k, Trial& trial) {
  Proximal prox = proximalOf(subject.problem, subject.run.points[k], subject.around.lambda, trial.budget);
  if (prox.unbounded) throw Unmet("the envelope is −∞ for this λ");
  trial.doubtful = trial.doubtful || !prox.certified;
  return prox;
}

LocalGeometry activeManifold(const Subject& subject) {
  LocalGeometry geometry = subject.around.geometry();
  if (!geometry.active() || geometry.stratum.codimension() == 0)
    throw Unmet("there is no active manifold at " + subject.pointText(geometry.stratum.anchor()) +
                ": put the probe on a valley");
  return geometry;
}

}  // namespace crease::monitors
