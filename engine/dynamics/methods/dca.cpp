// The difference-of-convex algorithm for h − g: replace g by a tangent, which leaves a convex function above f, and
// move to its minimizer over X.
//
// That subproblem has no quadratic. It is solved as the limit of proximal points whose λ grows a thousandfold each
// round, which of many minimizers gives one close to the nearest.
#include <fmt/format.h>

#include "engine/dynamics/methods/model_based.h"
#include "engine/dynamics/scales.h"
#include "engine/problem/feasible.h"

namespace crease {
namespace {

constexpr int mostRounds = 8;

/// Whether the function is lower at `a` than at `b` by more than rounding.
bool lower(const Objective& function, const Vec& a, const Vec& b) {
  std::vector<Rounded> first;
  std::vector<Rounded> second;
  function.evaluate(Site::at(a), {}, first);
  function.evaluate(Site::at(b), {}, second);
  return (first.back() - second.back()).value < 0;
}

class Dca final : public StepperOf<Dca> {
 public:
  explicit Dca(const RunRequest& request)
      : problem_(request.problem),
        box_(request.box),
        scales_(scalesOf(request)),
        oracle_(request.settings.at("oracle")) {
    if (!problem_->minus)
      throw InputError("DCA needs f as a difference h − g of convex functions. Give h with -f, and g with --minus.");
  }

  [[nodiscard]] std::vector<std::string> lines() const override {
    return {"v ∈ ∂g(x)", "m(u) = h(u) − g(x) − ⟨v, u − x⟩",
            problem_->constraints.empty() ? R"(p = \operatorname{argmin} m)" : R"(p = \operatorname{argmin}_{X}\, m)",
            "x ← p"};
  }

  void advance(Step& step) override {
    const Subgradient tangent = askOracle(step, oracle_, problem_, &Problem::minus);
    step.tell(0, [&](Phase& phase) {
      const Subdifferential set = problem_->minus->germAt(Site::at(step.x))->clarke();
      phase.say("g(x) = #,\\quad v = #", tangent.value, tangent.gradient);
      phase.hull(Role::Minorant, set.vertices).curved = set.curved;
      phase.vector(Role::Minorant, tangent.gradient, "v");
    });
    const LocalModel model = lessAffine(*problem_, problem_->positive, {tangent.value, tangent.gradient}, step.x);
    step.charge(0, 300 * model.function->cost());
    const std::optional<Vec> p = minimize(step, model);
    step.tell(1, [&](Phase& phase) {
      phase.say("m(x) = f(x) = #", step.value);
      phase.graph(Role::Model, model.function, modelRegion(box_, step.x, p.value_or(step.x), step.dimension));
      phase.dots(Role::Model, {step.x}, "x");
    });
    step.tell(2, [&](Phase& phase) {
      if (!p) return phase.say(R"(m\text{ has no lower bound})");
      phase.say("p = #,\\quad m(p) = #", *p, model.function->value(*p));
      phase.dots(Role::Model, {*p}, "p").function = model.function;
    });
    if (!p) return step.stop(Status::Diverged, fmt::format("At k = {} the subproblem has no lower bound.", step.k));
    if (model.convex && fallsBeyond(*model.function, *p, *p - step.x)) {
      return step.stop(
          Status::Diverged,
          fmt::format("At k = {} the subproblem falls as far as it was followed, so it appears to have no minimizer.",
                      step.k));
    }
    if (hasOtherMinimizers(step, model, *p))
      step.noteChoice(fmt::format("At k = {} the subproblem has many minimizers, and a near one is taken.", step.k));
    if (largest(*p - step.x) <= 8 * Rounded::unit * largest(step.x))
      return step.stop(Status::Stationary, "The point minimizes its own model, so it is DC-critical.");
    if (isFeasible(problem_->constraints, step.x) && lower(*problem_->whole, step.x, *p))
      step.remark(fmt::format("At k = {} f rises, so the subtracted function is not convex.", step.k));
    step.tell(3, [&](Phase& phase) {
      phase.say("x ← #,\\quad f(x) = #", *p, problem_->whole->value(*p));
      phase.arrow(Role::Run, step.x, *p);
    });
    step.moveTo(*p, 1);
  }

 private:
  Proximal proximal(Step& step, const LocalModel& model, const Vec& centre, int round) const {
    const double lambda = scales_.time() * std::pow(1e3, round + 2);
    Proximal prox = minimizeModel(model, centre, lambda, problem_->constraints, step.budget);
    step.charge(0, 0);
    return prox;
  }

  /// Nothing if the model has no lower bound.
  std::optional<Vec> minimize(Step& step, const LocalModel& model) const {
    const double size = std::max(largest(step.x), scales_.length);
    Vec point = step.x;
    double previous = 1e-6 * size;
    for (int round = 0; round < mostRounds; ++round) {
      const Proximal prox = proximal(step, model, point, round);
      if (prox.unbounded || largest(prox.points.back()) > 1e13 * size) return {};
      const Vec& next = prox.points.back();
      const double move = largest(next - point);
      // Along a flat stretch a long step follows nothing but rounding.
      if (move > previous && isFeasible(problem_->constraints, point) && !lower(*model.function, next, point))
        return point;
      if (!prox.certified && !model.convex)
        step.noteDoubt(fmt::format("The step at k = {} is the first that is not certified. {}", step.k, prox.note));
      point = movedBy(step.x, next - step.x);
      if (move <= 1e-13 * size) return point;
      previous = move;
    }
    step.noteDoubt(fmt::format("At k = {} the subproblem did not settle: it may have no minimizer.", step.k));
    return point;
  }

  /// A convex function that still falls well beyond p is not least at p. Its slope shows that where its values cannot,
  /// as for 1 + exp(x).
  [[nodiscard]] bool fallsBeyond(const Objective& model, const Vec& p, const Vec& move) const {
    std::vector<Vec> ways{move.stableNormalized()};
    for (int axis = 0; axis < problem_->dimension; ++axis) ways.insert(ways.end(), {Vec::Unit(axis), -Vec::Unit(axis)});
    return std::ranges::any_of(ways, [&](const Vec& way) {
      const Vec beyond = p + std::max(scales_.length, 1e-3 * largest(p)) * way;
      if (!isFeasible(problem_->constraints, beyond) || !std::isfinite(model.value(beyond))) return false;
      const Vec slope = model.germAt(Site::at(beyond))->toward({{way}}).gradient;
      return slope.dot(way) < -1e-6 * slope.cwiseAbs().dot(way.cwiseAbs());
    });
  }

  /// Whether a point beside p, on either side, leads to another that is as low.
  bool hasOtherMinimizers(Step& step, const LocalModel& model, const Vec& p) const {
    Vec aside = Vec::Zero();
    aside.head(step.dimension) = scales_.length * Vec(0.31, 0.17, 0.23).head(step.dimension);
    return std::ranges::any_of(std::array{1, -1}, [&](int side) {
      const Proximal prox = proximal(step, model, p + side * aside, 1);
      return !prox.unbounded && largest(prox.points.back() - p) > 1e-2 * scales_.length &&
             !lower(*model.function, p, prox.points.back());
    });
  }

  std::shared_ptr<const Problem> problem_;
  Box box_;
  Scales scales_;
  std::string oracle_;
};

}  // namespace

Method dcaMethod() {
  return {.name = "dca",
          .title = "Difference-of-convex algorithm",
          .summary = "Linearizes the subtracted function, and minimizes the convex function that is left.",
          .settings = {oracleSetting()},
          .stepper = Dca::make,
          .family = classicalFamily,
          .handles = handlesConstraints};
}

}  // namespace crease
