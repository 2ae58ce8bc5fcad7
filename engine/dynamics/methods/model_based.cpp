#include "engine/dynamics/methods/model_based.h"

#include <fmt/format.h>

#include "engine/dynamics/first_order.h"
#include "engine/dynamics/scales.h"

namespace crease {
namespace {

/// The problem with a tangent in place of its loss, whose linear model is then that tangent.
std::shared_ptr<const Problem> withTangent(Problem problem, const Subgradient& tangent, const Vec& point) {
  const std::array cuts{Cut{tangent.value, tangent.gradient}};
  problem.loss.objective = cuttingPlanes(cuts, point, problem.dimension).function;
  return std::make_shared<const Problem>(std::move(problem));
}

}  // namespace

Setting oracleSetting() { return Oracle::settings({}).front(); }

Subgradient askOracle(Step& step, const std::string& oracle, std::shared_ptr<const Problem> problem,
                      Part Problem::* part) {
  const RunRequest request{.problem = std::move(problem),
                           .settings = completeSettings(Oracle::settings({}), {{"oracle", oracle}})};
  return Oracle(request, part).at(step, step.x);
}

ModelBased::ModelBased(const RunRequest& request, ModelKind kind, std::string model)
    : problem_(request.problem),
      box_(request.box),
      kind_(kind),
      model_(std::move(model)),
      lambda_(request, "step"),
      damping_(request, "damping"),
      optimum_(kind == ModelKind::Clipped ? numberSetting(request, "optimum") : 0),
      batches_(request) {
  requireModel(*problem_, kind);
  const auto oracle = request.settings.find("oracle");
  if (oracle != request.settings.end() && oracle->second != oracleSetting().fallback) oracle_ = oracle->second;
}

std::vector<Setting> ModelBased::settings(const std::string& step, std::vector<Setting> own) {
  own.insert(own.begin(), {{"step", step, "The proximal parameter λ, a formula in k = 0, 1, ..."},
                           {"damping", "1", "The weight of the new point, a formula in k."}});
  std::ranges::move(Batches::settings(), std::back_inserter(own));
  return own;
}

SettingValues ModelBased::suggest(const RunRequest& request, ModelKind kind) {
  Budget budget;
  const bool exact = kind == ModelKind::Exact;
  const Box box = Box::around(std::array{request.box.lo, request.box.hi, request.start});
  const ErrorBound bound = errorBound(*request.problem, exact ? ModelKind::Linear : kind, box, budget);
  // The exact subproblem is convex for λ < 1/ρ. Another is above f, and so lowers it, for λ < 1/under.
  const double curvature = exact ? 2 * bound.over : bound.under;
  const double step = std::min(scalesOf(request).time() / 4, std::isfinite(curvature) ? 1 / curvature : infinity);
  const auto batch = request.settings.find("batch");
  const bool noisy = (batch != request.settings.end() && batch->second != "all") || (!exact && std::isinf(curvature));
  return {{"step", defaultText(step) + (noisy ? "/sqrt(k+1)" : "")}};
}

std::vector<std::string> ModelBased::lines() const {
  std::vector<std::string> lines{
      "m(u) = " + fmt::format(fmt::runtime(model_), batches_.sampled() ? "f_{S}" : "f") +
          (problem_->plus ? " + r(u)" : ""),
      "q(u) = m(u) + ‖u − x‖^{2}/(2λ_{k})",
      problem_->constraints.empty() ? R"(p = \operatorname{argmin} q)" : R"(p = \operatorname{argmin}_{X}\, q)",
      "x ← x + γ_{k}(p − x)"};
  if (batches_.sampled()) lines.insert(lines.begin(), batches_.line());
  return lines;
}

void ModelBased::advance(Step& step) {
  const double lambda = lambda_.at(step.k);
  const double weight = damping_.at(step.k);
  const int first = batches_.sampled() ? 1 : 0;
  std::shared_ptr<const Problem> problem = batches_.draw(step, 0).problem;
  // Asking for the subgradient stops the run where f is not Lipschitz.
  const Subgradient loss =
      oracle_.empty() ? step.subgradientOf(kind_ == ModelKind::Exact ? *problem->whole : *problem->loss, step.x)
                      : askOracle(step, oracle_, problem, &Problem::loss);
  if (!oracle_.empty()) problem = withTangent(*problem, loss, step.x);
  if (kind_ == ModelKind::Clipped && loss.value < optimum_ && !batches_.sampled())
    step.remark(fmt::format("At k = {} the loss is below 'optimum', which must be a lower bound of it.", step.k));
  if (lambda == 0) {
    step.tell(first + 3, [](Phase& phase) { phase.say(R"(λ = 0\text{, so }x\text{ stays})"); });
    return;
  }

  const Proximal prox = modelStep(*problem, kind_, step.x, lambda, optimum_, step.budget);
  tellModel(step, *problem, lambda, prox);
  const std::optional<Vec> p = takeMinimizer(step, prox);
  if (!p) return;
  // A fixed point does not end the run, since a later, longer step may leave it.
  const Vec to = weight == 1 ? *p : Vec(step.x + weight * (*p - step.x));
  step.tell(first + 3, [&](Phase& phase) {
    phase.say("x ← # + # ⋅ # = #", step.x, weight, Vec(*p - step.x), to);
    phase.arrow(Role::Run, step.x, to);
  });
  step.moveTo(to, weight * lambda);
}

void ModelBased::tellModel(Step& step, const Problem& problem, double lambda, const Proximal& prox) const {
  const int first = batches_.sampled() ? 1 : 0;
  const auto region = [&] {
    return modelRegion(box_, step.x, prox.unbounded ? step.x : prox.points.back(), step.dimension);
  };
  LocalModel model;
  std::shared_ptr<const Objective> penalized;
  step.tell(first, [&](Phase& phase) {
    model = localModel(problem, kind_, step.x, optimum_);
    phase.say("x = #,\\quad m(x) = #", step.x, model.function->value(step.x));
    if (kind_ != ModelKind::Exact) phase.graph(Role::Model, model.function, region());
    phase.dots(Role::Model, {step.x}, "x").function = model.function;
  });
  step.tell(first + 1, [&](Phase& phase) {
    penalized = plusQuadratic(model, step.x, lambda);
    phase.say("λ = #", lambda);
    if (penalized) phase.graph(Role::Envelope, penalized, region());
  });
  step.tell(first + 2, [&](Phase& phase) {
    if (prox.unbounded) return phase.say(R"(q\text{ has no lower bound})");
    const Vec& p = prox.points.back();
    phase.say("p = #,\\quad q(p) = #", p, prox.value);
    if (prox.points.size() > 1) phase.say(R"(\text{, the last of # minimizers})", static_cast<int>(prox.points.size()));
    if (prox.points.size() > 1) phase.dots(Role::Envelope, prox.points).function = penalized;
    phase.dots(Role::Envelope, {p}, "p").function = penalized;
    if (prox.gradient) phase.vector(Role::Envelope, *prox.gradient, "(x − p)/λ");
  });
}

std::optional<Vec> takeMinimizer(Step& step, const Proximal& prox) {
  if (prox.unbounded) {
    step.stop(Status::Diverged, fmt::format("There is no proximal point at k = {}: {}", step.k, prox.note));
    return {};
  }
  return chosenMinimizer(step, prox);
}

Box modelRegion(const Box& box, const Vec& x, const Vec& target, int dimension) {
  Box region;
  const double move = largest(target - x);
  for (int axis = 0; axis < dimension; ++axis) {
    const double reach = std::max(box.size()[axis] / (dimension == 1 ? 3 : 6), 1.5 * move);
    const bool inside = box.lo[axis] <= x[axis] && x[axis] <= box.hi[axis];
    region.lo[axis] = std::max(x[axis] - reach, inside ? box.lo[axis] : -infinity);
    region.hi[axis] = std::min(x[axis] + reach, inside ? box.hi[axis] : infinity);
  }
  return region;
}

}  // namespace crease
