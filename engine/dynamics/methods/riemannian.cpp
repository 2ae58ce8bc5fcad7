// A proximal subgradient step on X_x, the set with its constraints linearized at x, and then a retraction: the nearest
// point of X. On a manifold X_x is the tangent space, and the step goes against the Riemannian subgradient.
#include <Eigen/Geometry>

#include "engine/calculus/nearest.h"
#include "engine/dynamics/methods/model_based.h"
#include "engine/dynamics/oracle.h"
#include "engine/dynamics/scales.h"

namespace crease {
namespace {

/// The edges of the local approximation near x: the tangent space of each constraint, as a line or a square.
void drawTangents(Phase& phase, std::span<const Constraint> constraints, const Vec& x, double reach) {
  for (const Constraint& constraint : constraints) {
    const auto [excess, normal] = constraint.function->subgradient(x);
    if (!(std::abs(excess) < reach * normal.norm())) continue;
    const Vec unit = normal.normalized();
    const Vec foot = x - excess / normal.norm() * unit;
    const Vec a = reach * (unit.head<2>().isZero(0) ? Vec::UnitX() : Vec(-unit.y(), unit.x(), 0).normalized());
    const Vec b = unit.cross(a);
    if (phase.dimension == 1) phase.dots(Role::Tangent, {foot}, "X_{x}");
    if (phase.dimension == 2) phase.path(Role::Tangent, {foot - a, foot + a}, "X_{x}");
    if (phase.dimension == 3)
      phase.path(Role::Tangent, {foot - a - b, foot + a - b, foot + a + b, foot - a + b, foot - a - b}, "X_{x}");
  }
}

class Riemannian final : public StepperOf<Riemannian> {
 public:
  explicit Riemannian(const RunRequest& request)
      : problem_(request.problem),
        oracle_(request, &Problem::loss),
        alpha_(request, "step"),
        reach_(largest(request.box.size()) / 5) {
    if (problem_->constraints.empty())
      throw InputError("The Riemannian method moves on a set X. Give one with --subject-to, such as 'x^2+y^2=1'.");
  }

  [[nodiscard]] std::vector<std::string> lines() const override {
    return oracle_.lines({R"(X_{x} = X\text{, linearized at }x)",
                          problem_->plus ? R"(p = \operatorname{prox}_{α_{k} r}(x − α_{k} g)\text{ over }X_{x})"
                                         : R"(p = \text{the point of }X_{x}\text{ nearest to }x − α_{k} g)",
                          R"(x ← \text{the point of }X\text{ nearest to }p)"});
  }

  void advance(Step& step) override {
    const Vec x = step.k == 0 ? nearestFeasible(*problem_, step.x, step.budget) : step.x;
    if (largest(x - step.x) > 1e-9 * largest(x))
      step.remark("The start is not in X, so the first step begins at the nearest point of X.");
    const double alpha = alpha_.at(step.k);
    const Vec target = x - alpha * oracle_.ask(step, x).gradient;
    if (!target.allFinite()) throw Overflow("The next iterate is too large to compute with.");
    const Problem local = linearizedSet(*problem_, x);
    step.charge(0, 5000.0 * static_cast<double>(local.constraints.size()));
    step.tell(oracle_.ownLine(), [&](Phase& phase) {
      phase.say("x = #", x);
      drawTangents(phase, local.constraints, x, std::max(reach_, 1.2 * (target - x).norm()));
    });

    const std::optional<Vec> p =
        problem_->plus && alpha > 0
            ? takeMinimizer(step, proximalMap(*problem_->plus, target, alpha, step.budget, local.constraints))
            : nearestFeasible(local, target, step.budget);
    if (!p) return;
    step.tell(oracle_.ownLine() + 1, [&](Phase& phase) {
      phase.say("x − αg = #,\\quad p = #", target, *p);
      phase.path(Role::Sample, {x, target, *p}).stroke = Stroke::Dashed;
      phase.arrow(Role::Tangent, x, *p, "p");
    });
    const Vec to = nearestFeasible(*problem_, *p, step.budget);
    step.tell(oracle_.ownLine() + 2, [&](Phase& phase) {
      phase.say("x ← #", to);
      phase.arrow(Role::Run, *p, to);
    });
    step.moveTo(to, alpha);
  }

 private:
  std::shared_ptr<const Problem> problem_;
  Oracle oracle_;
  Schedule alpha_;
  double reach_;
};

SettingValues suggest(const RunRequest& request) {
  return {{"step", defaultText(scalesOf(request).time() / 4) + "/sqrt(k+1)"}};
}

}  // namespace

Method riemannianMethod() {
  return {.name = "riemannian",
          .title = "Riemannian subgradient method",
          .summary = "Steps on a flat approximation of X, then retracts to X.",
          .settings = Oracle::settings({{"step", automatic, "The step, a formula in k = 0, 1, ..."}}),
          .stepper = Riemannian::make,
          .family = modelFamily,
          .handles = handlesConstraints,
          .suggest = suggest};
}

}  // namespace crease
