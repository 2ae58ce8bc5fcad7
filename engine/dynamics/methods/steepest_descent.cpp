// Goes along the direction of steepest descent to where f stops falling. It is greedy and exact, and can still zigzag
// into a point that is not stationary, since it sees no kink before it stands on it.
#include <fmt/format.h>

#include "engine/calculus/models/steepest.h"
#include "engine/dynamics/methods/model_based.h"
#include "engine/dynamics/scales.h"

namespace crease {
namespace {

class SteepestDescent final : public StepperOf<SteepestDescent> {
 public:
  explicit SteepestDescent(const RunRequest& request)
      : function_(request.problem->whole.objective), length_(scalesOf(request).length) {}

  [[nodiscard]] std::vector<std::string> lines() const override {
    return {R"(d = \operatorname{argmin}_{‖d‖ = 1}\, f′(x; d))", R"(t = \operatorname{argmin}_{t > 0}\, f(x + td))",
            "x ← x + td"};
  }

  void advance(Step& step) override {
    const Steepest steepest =
        steepestDescent(*function_, {step.x, radius_.cwiseMax(Site::at(step.x).radius)}, step.budget);
    const Vec& d = steepest.direction;
    step.charge(1, 0);
    step.tell(0, [&](Phase& phase) {
      phase.hull(Role::Clarke, steepest.set.vertices).curved = steepest.set.curved;
      if (steepest.rate == 0) return phase.say(R"(f′(x; d) ≥ 0\text{ for every }d)");
      phase.say("d = #,\\quad f′(x; d) = #", d, -steepest.rate);
      phase.vector(Role::MinNorm, -steepest.rate * d, "f′(x; d)\\,d");
      phase.arrow(Role::MinNorm, step.x, step.x + length_ / 4 * d, "d");
    });
    if (steepest.rate == 0) return step.stop(Status::Stationary, "No direction descends, to first order.");

    const RayMinimum found = minimizeAlong(*function_, step.x, d, length_, step.budget);
    const Vec& to = found.site.point;
    const bool bounded = std::isfinite(found.distance);
    step.tell(1, [&](Phase& phase) {
      const Vec end = step.x + (bounded ? std::max(1.3 * found.distance, length_ / 4) : 2 * length_) * d;
      phase.path(Role::Sample, {step.x, end}).stroke = Stroke::Dashed;
      if (!bounded) return phase.say(R"(f\text{ falls all along the ray})");
      phase.say("t = #,\\quad f(x + td) = #", found.distance, function_->value(to));
      phase.dots(Role::Sample, {to}, "x + td");
    });
    if (!bounded)
      return step.stop(Status::Diverged,
                       fmt::format("At k = {} f falls along the ray as far as it was followed.", step.k));
    if (to == step.x) {
      return step.stop(Status::Stationary,
                       fmt::format("The line search cannot move within the precision of the numbers. The steepest "
                                   "slope here is {:.2g}.",
                                   -steepest.rate));
    }
    step.tell(2, [&](Phase& phase) {
      phase.say("x ← # + # ⋅ # = #", step.x, found.distance, d, to);
      phase.arrow(Role::Run, step.x, to);
    });
    radius_ = found.site.radius;
    step.moveTo(to, found.distance / steepest.rate);
  }

 private:
  std::shared_ptr<const Objective> function_;
  double length_;
  Vec radius_ = Vec::Zero();  ///< Of the last landing, so that its kinks count as passing through the iterate.
};

}  // namespace

Method steepestDescentMethod() {
  return {.name = "steepest-descent",
          .title = "Steepest descent",
          .summary = "Follows the steepest direction, also at a kink, with an exact line search.",
          .stepper = SteepestDescent::make,
          .family = classicalFamily};
}

}  // namespace crease
