// Interpolated normalized gradient descent (Zhang, Lin, Jegelka, Sra and Jadbabaie), in the perturbed form that needs
// only gradients. g is a convex combination of gradients from the δ-ball. If a move against it fails, f's slope along
// that segment is on average too shallow, so the gradient at a random point of it is likely to shorten g.
#include <algorithm>

#include "engine/convex/min_norm.h"
#include "engine/dynamics/first_order.h"
#include "engine/dynamics/scales.h"
#include "engine/dynamics/schedule.h"

namespace crease {
namespace {

constexpr int mostRounds = 10'000'000;

/// A convex combination of the gradients at some points.
struct Combination {
  std::vector<Vec> points;
  std::vector<Vec> gradients;
  std::vector<double> weights;
  Vec sum = Vec::Zero();

  void mix(const Vec& point, const Vec& gradient, double weight) {
    for (double& old : weights) old *= 1 - weight;
    points.push_back(point);
    gradients.push_back(gradient);
    weights.push_back(weight);
    sum = (1 - weight) * sum + weight * gradient;
    if (points.size() > 32) thin();
  }

  /// By Carathéodory's theorem, at most four of the gradients give the same sum.
  void thin() {
    std::vector<Vec> offsets = gradients;
    for (Vec& offset : offsets) offset -= sum;
    const MinNorm few = minNorm(offsets);
    Combination kept{.weights = few.weights};
    for (size_t corner = 0; corner < few.corners.size(); ++corner) {
      const auto distance = [&](const Vec& offset) { return largest(offset - few.corners[corner]); };
      const auto at = std::ranges::min_element(offsets, {}, distance) - offsets.begin();
      kept.points.push_back(points[at]);
      kept.gradients.push_back(gradients[at]);
      kept.sum += few.weights[corner] * gradients[at];
    }
    *this = std::move(kept);
  }
};

class Ingd final : public StepperOf<Ingd> {
 public:
  explicit Ingd(const RunRequest& request)
      : oracle_(request), delta_(positiveSetting(request, "delta")), epsilon_(positiveSetting(request, "epsilon")) {}

  [[nodiscard]] std::vector<std::string> lines() const override {
    return oracle_.lines({R"(\text{while }‖g‖ > ε\text{, with }u = g/‖g‖)",
                          R"(  \text{if }f(x − δu) < f(x) − δ‖g‖/4\text{, move there})",
                          R"(  y = \text{a random point near }[x, x − δu])",
                          R"(  g ← \text{the shortest vector of }[g, ∇f(y)])",
                          R"(\text{stop: }x\text{ is }(δ, ε)\text{-stationary})"});
  }

  void advance(Step& step) override {
    const Subgradient here = oracle_.ask(step);
    Combination g{{step.x}, {here.gradient}, {1}, here.gradient};
    Random random = step.random();
    double steepest = here.gradient.stableNorm();
    for (int round = 0; round < mostRounds; ++round) {
      step.tell(line(0), [&](Phase& phase) {
        phase.compare("‖g‖", g.sum.stableNorm(), epsilon_);
        phase.ball(Role::Goldstein, step.x, delta_);
        phase.dots(Role::Sample, g.points).stroke = Stroke::Faint;
        phase.gradientBall(Role::Bound, Vec::Zero(), epsilon_);
        phase.vector(Role::MinNorm, g.sum, "g");
      });
      if (g.sum.stableNorm() <= epsilon_) return certify(step, std::move(g));
      if (descends(step, here.value, g.sum)) return;
      shorten(step, g, random, steepest);
    }
    step.stop(Status::CutShort, "The inner loop found neither a move nor a certificate. Try a larger epsilon.");
  }

  [[nodiscard]] Facts facts() const override {
    if (certificate_.points.empty()) return {};
    return {{"certificate", Facts{{"delta", delta_},
                                  {"epsilon", epsilon_},
                                  {"norm", certificate_.sum.stableNorm()},
                                  {"points", certificate_.points},
                                  {"gradients", certificate_.gradients},
                                  {"weights", certificate_.weights}}}};
  }

 private:
  [[nodiscard]] int line(int own) const { return oracle_.ownLine() + own; }

  bool descends(Step& step, double value, const Vec& g) const {
    const double slope = g.stableNorm();
    const Vec to = step.x - delta_ / slope * g;
    const double drop = value - step.valueOf(oracle_.function(), to);
    const bool enough = drop > delta_ * slope / 4;
    step.tell(line(1), [&](Phase& phase) {
      showTrial(phase, step.x, to, drop, delta_ * slope / 4);
      if (enough) phase.arrow(Role::Run, step.x, to);
    });
    if (enough) step.moveTo(to, delta_ / slope);
    return enough;
  }

  /// The steepest gradient so far stands in for the Lipschitz constant, which bounds the perturbation.
  void shorten(Step& step, Combination& g, Random& random, double& steepest) const {
    const Vec before = g.sum;
    const double slope = before.stableNorm();
    const Vec direction = (before / slope + slope / steepest / 16 * random.inBall(step.dimension)).normalized();
    const Vec y = step.x - random.uniform() * delta_ * direction;
    step.tell(line(2), [&](Phase& phase) {
      phase.say("y = #", y);
      phase.dots(Role::Sample, {y}, "y");
    });
    const Vec other = oracle_.at(step, y).gradient;
    step.charge(0, 200);
    steepest = std::max(steepest, other.stableNorm());
    const Vec along = (before - other) / steepest;
    const double weight = along.isZero(0) ? 0 : std::min(along.dot(before / steepest) / along.squaredNorm(), 1.0);
    if (weight > 0) g.mix(y, other, weight);
    step.tell(line(3), [&](Phase& phase) {
      phase.say(R"(∇f(y) = #,\quad g ← #)", other, g.sum);
      phase.hull(Role::Goldstein, {before, other});
      phase.gradients(Role::Sample, {other}, "∇f(y)");
      phase.vector(Role::MinNorm, g.sum, "g");
    });
  }

  void certify(Step& step, Combination g) {
    if (std::ssize(g.points) > step.dimension + 1) g.thin();
    step.tell(line(4), [&](Phase& phase) {
      phase.say(R"(\text{the gradients at # points have a mean of length }#)", static_cast<int>(g.points.size()),
                g.sum.stableNorm());
      phase.dots(Role::Witness, g.points);
      phase.hull(Role::Witness, g.gradients);
    });
    if (oracle_.sampled()) return;
    certificate_ = std::move(g);
    step.stop(Status::Stationary, "Gradients from within δ have a convex combination no longer than ε.");
  }

  Oracle oracle_;
  double delta_;
  double epsilon_;
  Combination certificate_;
};

SettingValues suggest(const RunRequest& request) {
  const Scales scales = scalesOf(request);
  return {{"delta", defaultText(scales.length / 20)}, {"epsilon", defaultText(scales.slope / 100)}};
}

}  // namespace

Method ingdMethod() {
  return {.name = "ingd",
          .title = "Interpolated normalized descent",
          .summary = "Shortens a mean of nearby gradients until it gives a descent step, or a certificate.",
          .settings = Oracle::settings({{"delta", automatic, "The ball's radius δ, and the length of each move."},
                                        {"epsilon", automatic, "It stops at a vector no longer than this."}}),
          .stepper = Ingd::make,
          .family = samplingFamily,
          .suggest = suggest};
}

}  // namespace crease
