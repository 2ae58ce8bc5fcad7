// For min over x of max over y: x ← x − α g_x and y ← y + β g_y at once, and then the nearest feasible point.
// With β much larger than α, y keeps close to a maximizer, and x follows a subgradient of the max function.
#include <fmt/format.h>

#include "engine/calculus/nearest.h"
#include "engine/dynamics/methods/model_based.h"
#include "engine/dynamics/oracle.h"
#include "engine/dynamics/scales.h"

namespace crease {
namespace {

class DescentAscent final : public StepperOf<DescentAscent> {
 public:
  explicit DescentAscent(const RunRequest& request)
      : problem_(request.problem), oracle_(request), alpha_(request, "step"), beta_(request, "ascent") {
    if (problem_->maxOver < 0)
      throw InputError("Descent-ascent solves min-max problems. Name the variable to maximize over: --max-over y.");
  }

  [[nodiscard]] std::vector<std::string> lines() const override {
    const char up = "xyz"[problem_->maxOver];
    return oracle_.lines({fmt::format(R"(d = −α_{{k}} g\text{{, except along }}{})", up),
                          fmt::format(R"(a = β_{{k}} g\text{{, along }}{}\text{{ only}})", up),
                          problem_->constraints.empty()
                              ? R"(\text{move by }d + a)"
                              : R"(\text{move by }d + a\text{, then to the nearest point of }X)"});
  }

  void advance(Step& step) override {
    const Vec g = oracle_.ask(step).gradient;
    if (isFeasible(problem_->constraints, step.x) && oracle_.stopsAt(step, g)) return;
    const Vec along = g[problem_->maxOver] * Vec::Unit(problem_->maxOver);
    const double alpha = alpha_.at(step.k);
    const double beta = beta_.at(step.k);
    const Vec down = -alpha * (g - along);
    const Vec up = beta * along;
    const Vec free = step.x + down + up;
    const Vec to = free.allFinite() ? nearestFeasible(*problem_, free, step.budget) : free;
    step.tell(oracle_.ownLine(), [&](Phase& phase) {
      phase.say("d = −# ⋅ # = #", alpha, Vec(g - along), down);
      phase.arrow(Role::MinNorm, step.x, step.x + down, "d");
    });
    step.tell(oracle_.ownLine() + 1, [&](Phase& phase) {
      phase.say("a = # ⋅ # = #", beta, along, up);
      phase.arrow(Role::Model, step.x, step.x + up, "a");
    });
    step.tell(oracle_.ownLine() + 2, [&](Phase& phase) {
      phase.say("# + # = #", step.x, Vec(down + up), free);
      if (to != free) {
        phase.say(R"(\text{, projected to }#)", to);
        phase.path(Role::Feasible, {step.x, free, to}).stroke = Stroke::Dashed;
      }
      phase.arrow(Role::Run, step.x, to);
    });
    step.moveTo(to, alpha);
  }

 private:
  std::shared_ptr<const Problem> problem_;
  Oracle oracle_;
  Schedule alpha_;
  Schedule beta_;
};

SettingValues suggest(const RunRequest& request) {
  const double time = scalesOf(request).time();
  return {{"step", defaultText(time / 32)}, {"ascent", defaultText(time / 4)}};
}

}  // namespace

Method descentAscentMethod() {
  return {
      .name = "descent-ascent",
      .title = "Subgradient descent-ascent",
      .summary = "Descends in the minimized variables and ascends in the maximized one, at once.",
      .settings = Oracle::settings({{"step", automatic, "The step α of descent, a formula in k = 0, 1, ..."},
                                    {"ascent", automatic, "The step β in the maximized variable, a formula in k."}}),
      .stepper = DescentAscent::make,
      .family = classicalFamily,
      .handles = handlesConstraints | handlesMinMax,
      .suggest = suggest};
}

}  // namespace crease
