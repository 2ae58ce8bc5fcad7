// The subgradient method near an active manifold M (Davis, Drusvyatskiy and Jiang): the two regularity conditions, and
// the two estimates that follow from them. y is the shadow P_M(x).
//
// These statements are local. Their constants are the worst values in a tube around M that holds the run, or if they
// fail there, that holds a tail of it.
#include <fmt/format.h>

#include <algorithm>

#include "engine/geometry/local_geometry.h"
#include "engine/monitors/constants.h"
#include "engine/monitors/guarantees.h"
#include "engine/monitors/quantities.h"
#include "engine/problem/feasible.h"

namespace crease::monitors {
namespace {

/// The share by which a search may fall short of the worst value.
constexpr double searchError = 0.01;

class Neighbourhood {
 public:
  explicit Neighbourhood(Subject& subject) : subject_(subject), manifold_(activeManifold(subject).stratum) {
    if (!subject.problem.constraints.empty()) throw Unmet("it is about problems without constraints");
  }

  [[nodiscard]] Vec shadowOf(const Vec& point) const {
    const std::optional<Vec> foot = manifold_.nearest(point);
    if (!foot) throw DomainError(subject_.pointText(point) + " has no shadow on M");
    return *foot;
  }
  [[nodiscard]] double distance(const Vec& point) const { return manifold_.distance(point); }
  [[nodiscard]] Vec tangential(const Vec& foot, const Vec& vector) const { return manifold_.tangential(foot, vector); }
  [[nodiscard]] Vec gradientAlong(const Vec& foot) const { return manifold_.riemannian(computedSite(foot)).gradient; }
  [[nodiscard]] double cost() const { return 2 * manifold_.cost() + 100 * subject_.f.cost(); }
  /// How far rounding may put off a shadow.
  [[nodiscard]] double grain() const { return 1e-13 * std::max(largest(box_.lo), largest(box_.hi)); }

  /// The least ⟨v, x − y⟩ over the subgradients v.
  [[nodiscard]] double aimAt(const Vec& point) const {
    const Vec offset = point - shadowOf(point);
    double least = infinity;
    for (const Vec& v : subgradientsAt(point)) least = std::min(least, v.dot(offset));
    return least;
  }

  /// The largest difference of a subgradient's tangent part from the gradient along M.
  [[nodiscard]] double mismatchAt(const Vec& point) const {
    const Vec foot = shadowOf(point);
    const Vec along = gradientAlong(foot);
    double most = 0;
    for (const Vec& v : subgradientsAt(point)) {
      const double mismatch = (tangential(foot, v) - along).norm();
      if (mismatch > 1e-13 * v.norm()) most = std::max(most, mismatch);
    }
    return most;
  }

  /// Chooses the tube for the longest tail of the run in which subgradients aim at M, and returns μ.
  double settle(Report& report) {
    regionOf(subject_);
    std::string fault;
    for (const int share : {0, 1, 4, 8, 12}) {
      first = static_cast<int>(subject_.last * (share / 16.0));
      if (!enclose()) {
        fault = "the run's shadows leave M";
        continue;
      }
      const Peak worst = highestInTube([&](const Vec& point) { return -aimAt(point) / distance(point); }, 1);
      fault = "the run is not near enough to M: subgradients do not aim at it from " + subject_.pointText(worst.point);
      if (worst.value >= 0 || std::isinf(worst.value)) continue;
      if (first > 0) report.note += (report.note.empty() ? "" : "; ") + tailText();
      report.tolerance = searchError;
      return -worst.value;
    }
    throw Unmet(fault);
  }

  Constant steepest() {
    const auto slope = [&](const Vec& point) { return subject_.f.subgradient(point).gradient.norm(); };
    return {"L", "L", highestInTube(slope, 1).value, Source::Estimated};
  }

  Constant smoothness() {
    const auto ratio = [&](const Vec& point) { return mismatchAt(point) / distance(point); };
    return {"C", "C", highestInTube(ratio, 1).value, Source::Estimated};
  }

  /// The largest second derivative of P_M, by differences along the axes and the diagonals.
  Constant bending() {
    const int dimension = subject_.problem.dimension;
    const double reach = 1e-3 * largest(box_.size());
    const auto second = [&](const Vec& point) {
      const Vec foot = shadowOf(point);
      double most = 0;
      for (int code = 14; code < 27; ++code) {
        const std::array<double, 3> signs{code % 3 - 1.0, code / 3 % 3 - 1.0, std::floor(code / 9.0) - 1};
        if (dimension < 3 && (signs[2] != 0 || (dimension == 1 && signs[1] != 0))) continue;
        const Vec step = reach * toVec(signs).normalized();
        most = std::max(most, (shadowOf(point + step) + shadowOf(point - step) - 2 * foot).norm());
      }
      return most > grain() ? most / (reach * reach) : 0;
    };
    return {"K", "K", highestInTube(second, std::pow(3, dimension - 1)).value, Source::Estimated};
  }

  int first = 0;  ///< The first point of the run that the tube holds.

 private:
  [[nodiscard]] std::vector<Vec> subgradientsAt(const Vec& point) const {
    return subject_.f.germAt(Site::at(point))->clarke().vertices;
  }

  [[nodiscard]] std::string tailText() const {
    return subject_.method.continuous ? fmt::format("near M from t = {:.3g}", subject_.run.times[first])
                                      : fmt::format("near M from step {}", first);
  }

  /// Fits the box and the radius to the tail's points, moves and shadows. Returns whether the shadows are on M.
  bool enclose() {
    const std::span points = std::span(subject_.run.points).subspan(first);
    const Samples samples = subject_.sample(static_cast<int>(points.size()), cost(), [&](int k, Trial&) {
      const Vec foot = shadowOf(points[k]);
      const double move = k + 1 < std::ssize(points) ? (points[k + 1] - points[k]).norm() : 0;
      const double reach = std::max((points[k] - foot).norm(), move / 2);
      return Row{foot.x(), foot.y(), foot.z(), manifold_.withinBorders(foot) ? reach : undefined};
    });
    box_ = Box::around(points);
    radius_ = 1e-4 * largest(subject_.around.box.size());
    for (const Row& row : samples.rows) {
      if (std::isnan(row[3])) return false;
      box_ = {box_.lo.cwiseMin(toVec(row)), box_.hi.cwiseMax(toVec(row))};
      radius_ = std::max(radius_, 1.1 * row[3]);
    }
    Vec margin = Vec::Zero();
    margin.head(subject_.problem.dimension).setConstant(radius_ / 10);
    box_ = box_.grown(margin);
    return true;
  }

  /// Each point of the box is drawn into the tube, and is also tried very close to M.
  Peak highestInTube(const std::function<double(const Vec&)>& value, double weight) {
    Peak best;
    highestOn(subject_, box_, weight * cost(), [&](const Vec& point) {
      const Vec foot = shadowOf(point);
      const double far = (point - foot).norm();
      if (!manifold_.withinBorders(foot) || far <= 1e3 * grain()) return undefined;
      double most = -infinity;
      for (const double height : {std::min(far, radius_), std::max(1e-4 * radius_, 1e6 * grain())}) {
        const Vec inside = foot + height / far * (point - foot);
        most = std::max(most, value(inside));
        if (most > best.value) best = {most, inside};
      }
      return most;
    });
    return best;
  }

  Subject& subject_;
  Manifold manifold_;
  Box box_;
  double radius_ = 0;
};

/// Measures a side that is to be compared with the distance from M, which is the second column.
Samples againstDistance(Subject& subject, const Neighbourhood& near, Report& report,
                        double (Neighbourhood::*side)(const Vec&) const) {
  Samples samples = subject.sample(subject.last + 1, near.cost(), [&](int k, Trial&) {
    const Vec& point = subject.run.points[k];
    const double far = near.distance(point);
    return Row{far == 0 ? 0 : (near.*side)(point), far};
  });
  report.measure(samples);
  return samples;
}

void promiseMultiple(const Samples& samples, int first, double factor, Report& report) {
  for (size_t at = 0; at < samples.at.size(); ++at)
    report.bound.push_back(samples.at[at] < first ? undefined : factor * samples.rows[at][1]);
}

void aiming(Subject& subject, Report& report) {
  report.sense = Sense::AtLeast;
  Neighbourhood near(subject);
  const Samples samples = againstDistance(subject, near, report, &Neighbourhood::aimAt);
  const double mu = report.use({"mu", "μ", near.settle(report), Source::Estimated});
  report.noise = near.steepest().value * near.grain();
  promiseMultiple(samples, near.first, mu, report);
}

void tangentSmoothness(Subject& subject, Report& report) {
  Neighbourhood near(subject);
  const Samples samples = againstDistance(subject, near, report, &Neighbourhood::mismatchAt);
  near.settle(report);
  const double factor = report.use(near.smoothness());
  report.noise = factor * near.grain() + 1e-12 * near.steepest().value;
  promiseMultiple(samples, near.first, factor, report);
}

/// The steps, and the largest radius of their noise.
std::pair<Steps, double> boundedSteps(Subject& subject, Report& report) {
  Steps steps = subgradientSteps(subject);
  if (steps.batched) throw Unmet("it needs a bound on the noise, which batches do not give");
  const double sigma = steps.radius.empty() ? 0 : report.use({"sigma", "σ", std::ranges::max(steps.radius)});
  return {std::move(steps), sigma};
}

/// The next distance is at most ‖x⁺ − y‖, whose square is at most d² − 2α(μ − σ)d + α²(L + σ)². That is convex in d, so
/// a bound on d gives the next one. It falls by about αμ a step until it is a multiple of α.
void approach(Subject& subject, Report& report) {
  measureNamed("manifold", subject, report);
  Neighbourhood near(subject);
  const auto [steps, sigma] = boundedSteps(subject, report);
  const double mu = report.use({"mu", "μ", near.settle(report), Source::Estimated});
  const double slope = report.use(near.steepest());
  if (sigma >= mu) throw Unmet("the noise is too large: its radius σ must be below μ");
  std::vector<double> bounds(subject.last + 1, undefined);
  bounds[near.first] = near.distance(subject.run.points[near.first]);
  for (int k = near.first; k < subject.last; ++k) {
    const double gain = bounds[k] * (bounds[k] - 2 * steps.alpha[k] * (mu - sigma));
    bounds[k + 1] = std::sqrt(std::max(gain, 0.0) + square(steps.alpha[k] * (slope + sigma)));
  }
  report.noise = near.grain();
  report.promise([&](int k) { return bounds[k]; });
}

/// Taylor's formula for P_M, whose derivative on M is the projection on the tangents.
void shadowStep(Subject& subject, Report& report) {
  Neighbourhood near(subject);
  const std::pair<Steps, double> bounded = boundedSteps(subject, report);
  const Steps& steps = bounded.first;
  const Samples samples = subject.sample(subject.last, 2 * near.cost(), [&](int k, Trial&) {
    const Vec& point = subject.run.points[k];
    const Vec& next = subject.run.points[k + 1];
    const Vec foot = near.shadowOf(point);
    Vec move = steps.alpha[k] * near.gradientAlong(foot);
    if (steps.random())
      move += near.tangential(foot, point - next - steps.alpha[k] * subject.f.subgradient(point).gradient);
    const double error = (near.shadowOf(next) - foot + move).norm();
    return Row{error > 1e-14 * std::max(largest(point), largest(next)) ? error : 0, near.distance(point)};
  });
  report.measure(samples);
  near.settle(report);
  const double factor = report.use(near.smoothness());
  const double bend = report.use(near.bending());
  const double speed = report.use(near.steepest()) + bounded.second;
  if (steps.random()) report.statement += R"(,\text{ with }ν\text{ in the step and }L + σ\text{ for }L)";
  for (size_t at = 0; at < samples.at.size(); ++at) {
    const double alpha = samples.at[at] < near.first ? undefined : steps.alpha[samples.at[at]];
    report.bound.push_back((factor + bend * speed) * alpha * samples.rows[at][1] + bend * square(speed * alpha) / 2);
  }
  report.noise = near.grain();
}

}  // namespace

std::vector<Guarantee> manifoldGuarantees() {
  return {{"aiming", "Subgradients aim at M", R"(⟨v, x − P_{M}x⟩ ≥ μ\operatorname{dist}(x, M))", "⟨v, x − P_{M}x⟩",
           aiming, true},
          {"tangent", "Smoothness in tangent directions", R"(‖P_{T}v − ∇_{M}f(P_{M}x)‖ ≤ C\operatorname{dist}(x, M))",
           "‖P_{T}v − ∇_{M}f‖", tangentSmoothness, true},
          {"approach", "The run approaches M", R"(\operatorname{dist}(x_{k}, M) ≤ B_{k} = O(α_{k}))",
           R"(\operatorname{dist}(x, M))", approach, true},
          {"shadow", "The shadow's step",
           R"(‖y_{k+1} − y_{k} + α∇_{M}f(y_{k})‖ ≤ (C + KL)\,α\operatorname{dist}(x_{k}, M) + \tfrac{1}{2}KL^{2}α^{2})",
           R"(\text{error})", shadowStep, true}};
}

}  // namespace crease::monitors
