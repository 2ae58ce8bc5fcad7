#include "engine/dynamics/methods/scaling.h"

namespace crease {

std::vector<Setting> AxisScaling::settings(std::vector<Setting> own, const std::string& epsilon) {
  own.insert(own.begin(), stepSetting());
  own.push_back({"epsilon", epsilon, "The ε that is added to √v.", {}, true});
  return Oracle::settings(std::move(own));
}

void showSizes(Phase& phase, const Vec& sizes, const std::string& name) {
  std::vector<Vec> corners{sizes};
  for (int axis = 0; axis < phase.dimension; ++axis) {
    for (size_t at = corners.size(); at-- > 0;) corners.emplace_back(Vec(corners[at]))[axis] *= -1;
  }
  Phase::Figure& box = phase.hull(Role::Memory, std::move(corners));
  box.curved = true;
  box.name = name;
}

void AxisScaling::gather(const FirstOrder& core, Step& step, int own, const Vec& g, double keep, double add) {
  v_ = keep * v_ + add * g.cwiseAbs2();
  if (!v_.allFinite()) throw Overflow("The square of the subgradient is too large to compute with.");
  step.tell(core.line(own), [&](Phase& phase) {
    phase.say(R"(v ← #,\quad \sqrt{v} = #)", v_, Vec(v_.cwiseSqrt()));
    showSizes(phase, v_.cwiseSqrt(), R"(\sqrt{v})");
  });
}

void AxisScaling::move(const FirstOrder& core, Step& step, int own, const Vec& direction, double bias) const {
  const double alpha = alpha_.at(step.k);
  // An axis that has seen only zeros does not move, even with no ε.
  const Vec scales = v_.unaryExpr([&](double v) {
    const double size = std::sqrt(v / bias) + epsilon_;
    return size > 0 ? 1 / size : 0.0;
  });
  core.move(step, own, alpha, direction.cwiseProduct(scales), [&](Phase& phase) {
    // All the moves that a vector of this length could give. The ellipse is long where f has been flat.
    const Vec radii = alpha * direction.stableNorm() * scales;
    const double farthest = 20 * alpha * direction.cwiseProduct(scales).stableNorm();
    if (radii.head(step.dimension).maxCoeff() < farthest) phase.ball(Role::Memory, step.x, 1).radii = radii;
  });
}

}  // namespace crease
