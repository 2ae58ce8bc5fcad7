#include "engine/dynamics/first_order.h"

#include <fmt/format.h>

#include "engine/calculus/nearest.h"
#include "engine/calculus/proximal.h"

namespace crease {

Setting stepSetting(const std::string& fallback) {
  return {"step", fallback, "The step α, a formula in k = 0, 1, ..."};
}

Vec feasiblePoint(Step& step, const Problem& problem, const Vec& point) {
  if (problem.constraints.empty() || !point.allFinite()) return point;
  const Vec nearest = nearestFeasible(problem, point, step.budget);
  step.charge(0, 0);
  return nearest;
}

Vec chosenMinimizer(Step& step, const Proximal& prox) {
  if (!prox.certified) {
    step.charge(0, 0);
    step.noteDoubt(fmt::format("The step at k = {} is the first that is not certified. {}", step.k, prox.note));
  }
  if (prox.points.size() > 1) {
    step.noteChoice(fmt::format(
        "At k = {} there are several proximal points, and the lexicographically largest is taken.", step.k));
  }
  return prox.points.back();
}

Vec proximalPoint(Step& step, const Problem& problem, const Objective& function, const Vec& point, double lambda) {
  if (lambda == 0 || !point.allFinite()) return feasiblePoint(step, problem, point);
  const Proximal prox = proximalMap(function, point, lambda, step.budget, problem.constraints);
  if (prox.unbounded) throw Overflow(fmt::format("There is no proximal point at k = {}: {}", step.k, prox.note));
  return chosenMinimizer(step, prox);
}

void showTrial(Phase& phase, const Vec& from, const Vec& to, double drop, double wanted) {
  const bool enough = drop > wanted;
  if (std::isnan(drop)) {
    phase.say(R"(f\text{ is undefined there})");
  } else {
    phase.say(R"(f\text{ drops by }# # #\text{: #})", drop, enough ? ">" : "≤", wanted,
              enough ? "enough" : "too little");
  }
  const Role role = enough ? Role::Sample : Role::Warning;
  phase.path(role, {from, to}).stroke = Stroke::Dashed;
  phase.dots(role, {to}).glyph = enough ? Glyph::Disc : Glyph::Cross;
}

std::vector<std::string> Landing::after(std::vector<std::string> lines) const {
  if (proximal_) {
    lines.emplace_back(problem_->constraints.empty() ? R"(x ← \operatorname{prox}_{α_{k}r}(x))"
                                                     : R"(x ← \operatorname{prox}_{α_{k}r}(x)\text{ within }X)");
  } else if (active()) {
    lines.emplace_back(R"(x ← \text{the nearest point of }X)");
  }
  return lines;
}

Vec Landing::landed(Step& step, int line, const Vec& target, double alpha) const {
  Vec to = proximal_ ? proximalPoint(step, *problem_, *problem_->plus, target, alpha)
                     : feasiblePoint(step, *problem_, target);
  step.tell(line, [&](Phase& phase) {
    const Role role = proximal_ ? Role::Envelope : Role::Feasible;
    phase.say(to == target ? R"(x = #\text{ stays})" : "x ← #", to);
    if (to != target) phase.arrow(role, target, to);
    phase.dots(role, {to});
  });
  return to;
}

void FirstOrder::showMove(Phase& phase, const Vec& from, double alpha, const Vec& direction) {
  const Vec to = from - alpha * direction;
  phase.say("x ← # − # ⋅ # = #", from, alpha, direction, to);
  phase.arrow(Role::Run, from, to);
}

}  // namespace crease
