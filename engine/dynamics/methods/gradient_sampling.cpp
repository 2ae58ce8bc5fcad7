// Gradient sampling, after Burke, Lewis and Overton: Goldstein's method with a few random gradients in place of the
// whole set, and a line search in place of the fixed move. Rounds that only shrink the ball are part of the step that
// follows. Each search starts from a multiple of the last move, not from 1, so that the method has no scale of its own.
#include <fmt/format.h>

#include "engine/convex/min_norm.h"
#include "engine/dynamics/first_order.h"
#include "engine/dynamics/scales.h"
#include "engine/dynamics/schedule.h"

namespace crease {
namespace {

constexpr double sufficient = 0.25;        ///< The share of the promised decrease that a move must give.
constexpr double shortestMove = 1.0 / 64;  ///< As a share of the radius.
constexpr double smallestBall = 1e-11;     ///< As a share of the first.
constexpr double nearlyShort = 1e4;        ///< As a multiple of ε.
constexpr int mostFailures = 20;           ///< Of searches from the smallest ball.

enum Line : std::uint8_t {
  sampleLine,
  gradientsLine,
  hullLine,
  shortestLine,
  shortLine,
  searchLine,
  failLine,
  moveLine
};

class GradientSampling final : public StepperOf<GradientSampling> {
 public:
  explicit GradientSampling(const RunRequest& request)
      : oracle_(request),
        samples_(countSetting(request, "samples", 1000)),
        epsilon_(nonnegativeSetting(request, "epsilon")),
        firstRadius_(positiveSetting(request, "delta")),
        radius_(firstRadius_) {}

  [[nodiscard]] std::vector<std::string> lines() const override {
    return oracle_.afterBatch({fmt::format(R"(y_{{1}}, …, y_{{{}}} = \text{{random points of }}x + δB)", samples_),
                               R"(\text{take the gradients at }x\text{ and each }y_{i})", R"(G = \text{their hull})",
                               R"(g = \text{the shortest vector of }G,\quad u = g/‖g‖)",
                               R"(\text{if }‖g‖ ≤ ε\text{, shrink }δ\text{ and start again})",
                               R"(\text{halve }t\text{ until }f(x − tu) < f(x) − t‖g‖/4)",
                               R"(\text{if that fails, shrink }δ\text{ and start again})", "x ← x − tu"});
  }

  void advance(Step& step) override {
    oracle_.draw(step, 0);
    // What one batch needed says nothing of the next.
    if (oracle_.sampled()) radius_ = firstRadius_;
    const Subgradient here = oracle_.picked(step, step.x);
    const double smallest = std::max(smallestBall * firstRadius_, 16 * Rounded::unit * largest(step.x));
    double shortest = here.gradient.stableNorm();
    for (int failures = 0; failures < mostFailures;) {
      const Vec g = shortestVector(step, here.gradient);
      slope_ = g.stableNorm();
      if (radius_ <= firstRadius_ / nearlyShort) shortest = std::min(shortest, slope_);
      step.tell(line(shortLine), [&](Phase& phase) { phase.compare("‖g‖", slope_, epsilon_); });
      if (slope_ <= epsilon_) {
        if (radius_ <= smallest)
          return finish(step, Status::Stationary, "The gradients of the smallest ball have a mean no longer than ε.");
        radius_ = std::max(radius_ / 4, smallest);
      } else if (search(step, here.value, g / slope_)) {
        return;
      } else {
        failures += radius_ <= smallest ? 1 : 0;
        radius_ = std::max(radius_ / 2, smallest);
        step.tell(line(failLine), [&](Phase& phase) { phase.say("δ ← #", radius_); });
      }
    }
    // Rounding hides the decrease near any minimizer, but a jump or an edge of the domain stalls the search too.
    finish(step, shortest <= nearlyShort * epsilon_ ? Status::Stationary : Status::CutShort,
           fmt::format("No move lowers f by more than rounding. The shortest vector has the length {:.3g}.", shortest));
  }

  [[nodiscard]] Facts facts() const override { return {{"radius", radius_}, {"shortest_norm", slope_}}; }

 private:
  [[nodiscard]] int line(Line own) const { return oracle_.batchLines() + own; }

  void finish(Step& step, Status status, const std::string& why) const {
    if (!oracle_.sampled()) step.stop(status, why);
  }

  Vec shortestVector(Step& step, const Vec& own) const {
    Random random = step.random();
    std::vector<Vec> points;
    std::vector<Vec> gradients{own};
    for (int sample = 0; sample < samples_; ++sample) {
      const Vec point = step.x + radius_ * random.inBall(step.dimension);
      try {
        gradients.push_back(oracle_.at(step, point).gradient);
        points.push_back(point);
      } catch (const DomainError&) {
        continue;  // The ball may reach beyond the domain.
      }
    }
    step.charge(0, 100.0 * samples_);
    Vec g = minNorm(gradients).point;
    step.tell(line(sampleLine), [&](Phase& phase) {
      phase.say("δ = #", radius_);
      phase.ball(Role::Goldstein, step.x, radius_);
      phase.dots(Role::Sample, points);
    });
    step.tell(line(gradientsLine), [&](Phase& phase) {
      phase.say(R"(\text{at }x\text{ it is }#)", own);
      phase.gradients(Role::Sample, gradients);
      oracle_.offer(phase, step.x, own);
    });
    step.tell(line(hullLine), [&](Phase& phase) {
      phase.say("G ⊂ ∂_{δ}f(x)");
      phase.hull(Role::Goldstein, gradients);
    });
    step.tell(line(shortestLine), [&](Phase& phase) {
      phase.say("g = #", g);
      phase.vector(Role::MinNorm, g, "g");
    });
    return g;
  }

  /// Backtracks against `u`, and moves if it can.
  bool search(Step& step, double value, const Vec& u) {
    double length = std::max(2 * lastMove_, 4 * radius_);
    while (length >= shortestMove * radius_) {
      const Vec to = step.x - length * u;
      const double there = step.valueOf(oracle_.function(), to);
      const bool enough = value - there > sufficient * length * slope_;
      step.tell(line(searchLine), [&](Phase& phase) {
        phase.say(R"(t = #:\quad )", length);
        showTrial(phase, step.x, to, value - there, sufficient * length * slope_);
      });
      if (enough) {
        step.tell(line(moveLine), [&](Phase& phase) { FirstOrder::showMove(phase, step.x, length, u); });
        step.moveTo(to, length / slope_);
        lastMove_ = length;
        return true;
      }
      length /= 2;
    }
    return false;
  }

  Oracle oracle_;
  int samples_;
  double epsilon_;
  double firstRadius_;
  double radius_;
  double lastMove_ = 0;
  double slope_ = 0;
};

SettingValues suggest(const RunRequest& request) {
  const Scales scales = scalesOf(request);
  return {{"delta", defaultText(scales.length / 10)},
          {"epsilon", defaultText(scales.slope * 1e-8)},
          {"samples", std::to_string(2 * request.problem->dimension)}};
}

}  // namespace

Method gradientSamplingMethod() {
  return {.name = "gradient-sampling",
          .title = "Gradient sampling",
          .summary = "Searches against the shortest vector in the hull of gradients at random points nearby.",
          .settings = Oracle::settings({{"delta", automatic, "The first radius δ of the ball."},
                                        {"samples", automatic, "How many points are drawn in each round."},
                                        {"epsilon", automatic, "A vector this short shrinks the ball.", {}, true}}),
          .stepper = GradientSampling::make,
          .family = samplingFamily,
          .suggest = suggest};
}

}  // namespace crease
