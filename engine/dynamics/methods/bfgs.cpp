// BFGS as Lewis and Overton run it on nonsmooth functions: H starts as the identity, and a weak Wolfe line search
// doubles and bisects from t = 1. H grows ill-conditioned, and so learns to move along a kink.
//
// Their method stops when the search fails. That can happen at a start on a kink, so this one first tries the steepest
// direction, counting the kinks within a tiny distance as active.
#include <fmt/format.h>

#include "engine/calculus/models/steepest.h"
#include "engine/dynamics/methods/model_based.h"
#include "engine/dynamics/scales.h"

namespace crease {
namespace {

class Bfgs final : public StepperOf<Bfgs> {
 public:
  explicit Bfgs(const RunRequest& request)
      : function_(request.problem->whole.objective),
        length_(scalesOf(request).length),
        armijo_(fractionSetting(request, "armijo")),
        wolfe_(fractionSetting(request, "wolfe")) {
    if (armijo_ >= wolfe_) throw InputError("The setting 'armijo' must be less than 'wolfe'.");
  }

  [[nodiscard]] std::vector<std::string> lines() const override {
    return {"p = −Hg,\\quad t = 1",
            R"(  \text{if }f(x + tp) ≥ f(x) + c_{1} t⟨g, p⟩\text{: shorten }t)",
            R"(  \text{if }⟨∇f(x + tp), p⟩ < c_{2}⟨g, p⟩\text{: lengthen }t)",
            R"(  \text{if no }t\text{ lowers }f\text{: }p = \text{the steepest direction})",
            "s = tp,\\quad x ← x + s",
            R"(\text{update }H\text{ so that }H(∇f(x) − g) = s)"};
  }

  void advance(Step& step) override {
    if (step.k == 0) {
      gradient_ = step.subgradientOf(*function_, step.x).gradient;
      size_ = largest(step.x) > 0 ? largest(step.x) : length_;
    }
    if (gradient_.isZero(0)) return step.stop(Status::Stationary, "The subgradient is zero.");
    const double scale = std::max(largest(step.x), std::min(size_, length_));
    std::optional<Trial> found;
    if (lastMove_ > 1e-15 * scale) found = search(step, -inverse_ * gradient_);
    if (found && !lowers(*found, step)) found.reset();
    for (const double share : {1e-14, 1e-11, 1e-8}) {
      if (found) break;
      found = restart(step, share * scale);
      if (!found && slope_ == 0) break;
    }
    if (found) return move(step, *found);
    step.stop(Status::Stationary,
              slope_ == 0 ? fmt::format("No direction descends, counting the kinks within {:.1g}.", radius_)
                          : fmt::format("No step lowers f within its rounding. The steepest slope is {:.2g}, counting "
                                        "the kinks within {:.1g}.",
                                        -slope_, radius_));
  }

 private:
  struct Trial {
    double t;
    Vec point;
    Subgradient found;
  };

  Trial trialAt(Step& step, const Vec& p, double t) const {
    const Vec point = step.x + t * p;
    try {
      // Within rounding of a kink the oracle gives the value on it, which could pass for a decrease.
      const Vec gradient = step.subgradientOf(*function_, point).gradient;
      return {t, point, {function_->value(point), gradient}};
    } catch (const DomainError&) {
      return {t, point, {infinity, Vec::Zero()}};
    }
  }

  /// By more than rounding.
  [[nodiscard]] bool lowers(const Trial& trial, const Step& step) const {
    std::vector<Rounded> values;
    function_->evaluate(Site::at(step.x), {}, values);
    return trial.found.value < step.value - values.back().error;
  }

  /// A point that meets both conditions, or else the farthest that lowers f enough.
  std::optional<Trial> search(Step& step, const Vec& p) const {
    const double slope = gradient_.dot(p);
    if (!(slope < 0) || !p.allFinite()) return {};
    step.tell(0, [&](Phase& phase) {
      phase.say("g = #,\\quad p = #", gradient_, p);
      phase.vector(Role::Clarke, gradient_, "g");
      phase.arrow(Role::Memory, step.x, step.x + p, "p");
    });
    std::optional<Trial> best;
    double lo = 0;
    double hi = infinity;
    double t = 1;
    while (lo < t && t < hi) {
      const Trial trial = trialAt(step, p, t);
      if (largest(trial.point - step.x) <= Rounded::unit * std::min(size_, length_) / 16 && t < 1) break;
      const double needed = step.value + armijo_ * t * slope;
      // A step too short to change f is not too long.
      const bool unseen =
          std::isinf(hi) && trial.found.value == step.value && trial.found.gradient.dot(p) < wolfe_ * slope;
      const bool tooLong = !(trial.found.value < needed) && !unseen;
      if (!tooLong && !unseen) best = trial;
      if (!tooLong && trial.found.gradient.dot(p) >= wolfe_ * slope) break;
      step.tell(tooLong ? 1 : 2, [&](Phase& phase) {
        if (std::isinf(trial.found.value)) return phase.say(R"(t = #:\quad f\text{ has no subgradient there})", t);
        phase.say(tooLong ? "t = #:\\quad # ≥ #" : "t = #:\\quad # < #", t,
                  tooLong ? trial.found.value : trial.found.gradient.dot(p), tooLong ? needed : wolfe_ * slope);
        phase.dots(Role::Sample, {trial.point}, "x + tp").glyph = Glyph::Cross;
      });
      (tooLong ? hi : lo) = t;
      t = std::isinf(hi) ? 2 * t : (lo + hi) / 2;
      if (best && (outgrown(largest(best->point), largest(step.x)) || outgrown(best->found.value, step.value))) break;
    }
    return best;
  }

  std::optional<Trial> restart(Step& step, double radius) {
    Site site{step.x, Vec::Zero()};
    site.radius.head(step.dimension).setConstant(radius_ = radius);
    const Steepest steepest = steepestDescent(*function_, site, step.budget);
    slope_ = steepest.rate;
    step.tell(3, [&](Phase& phase) {
      phase.say(R"(\text{the steepest slope is }#)", -slope_);
      phase.hull(Role::Clarke, steepest.set.vertices).curved = steepest.set.curved;
    });
    if (slope_ == 0) return {};
    const Vec own = std::exchange(gradient_, -slope_ * steepest.direction);
    inverse_ = Mat::Identity() * (step.k == 0 ? 1 : length_ / slope_);
    std::optional<Trial> found = search(step, -inverse_ * gradient_);
    // A step that short stays among the kinks that were counted, and is no progress.
    if (found && largest(found->point - step.x) > radius / 1e3 && lowers(*found, step)) return found;
    gradient_ = own;
    return {};
  }

  void move(Step& step, const Trial& trial) {
    const Vec s = trial.point - step.x;
    const Vec y = trial.found.gradient - gradient_;
    step.tell(4, [&](Phase& phase) {
      phase.say("t = #,\\quad x ← # + # = #", trial.t, step.x, s, trial.point);
      phase.arrow(Role::Run, step.x, trial.point);
    });
    step.moveTo(trial.point, s.stableNorm() / gradient_.stableNorm());
    if (const double bend = s.dot(y); bend > 0) {
      const Mat v = Mat::Identity() - s * y.transpose() / bend;
      inverse_ = v * inverse_ * v.transpose() + s * s.transpose() / bend;
    }
    step.tell(5, [&](Phase& phase) {
      phase.say("∇f(x) − g = #", y);
      phase.vector(Role::Memory, trial.found.gradient, "∇f(x)", gradient_);
      drawInverse(phase, trial.point);
    });
    gradient_ = trial.found.gradient;
    lastMove_ = largest(s);
  }

  /// The shape that H gives to a circle of gradients, at a size that can be seen.
  void drawInverse(Phase& phase, const Vec& centre) const {
    const int variables = phase.dimension;
    if (variables == 1) return phase.say(",\\quad H = #", inverse_(0, 0));
    const Mat shape = inverse_ * (length_ / 5 / inverse_.topLeftCorner(variables, variables).norm());
    for (int axis = 0; axis < (variables == 2 ? 1 : 3); ++axis) {
      std::vector<Vec> rim;
      for (int at = 0; at <= 48; ++at) {
        const double angle = at * std::numbers::pi / 24;
        rim.emplace_back(centre + std::cos(angle) * shape.col(axis) + std::sin(angle) * shape.col((axis + 1) % 3));
      }
      phase.path(Role::Memory, rim, axis == 0 ? "H" : "");
    }
  }

  std::shared_ptr<const Objective> function_;
  double length_;
  double armijo_;
  double wolfe_;
  Mat inverse_ = Mat::Identity();  ///< H
  Vec gradient_ = Vec::Zero();
  double size_ = 0;  ///< Of the start.
  double lastMove_ = infinity;
  /// What the last restart found, and the distance within which it counted kinks.
  double slope_ = 0;
  double radius_ = 0;
};

}  // namespace

Method bfgsMethod() {
  return {
      .name = "bfgs",
      .title = "BFGS",
      .summary = "A quasi-Newton method with a weak Wolfe line search, which treats a kink as extreme curvature.",
      .settings = {{"armijo", "1e-4", "c₁: the share of the first slope that f must fall by.", {}, true},
                   {"wolfe", "0.1", "c₂: the share of the first slope that may remain at the new point.", {}, true}},
      .stepper = Bfgs::make,
      .family = classicalFamily};
}

}  // namespace crease
