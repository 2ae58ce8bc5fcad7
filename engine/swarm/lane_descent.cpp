#include "engine/swarm/lane_descent.h"

#include "engine/calculus/tape_of.h"
#include "engine/dynamics/schedule.h"

namespace crease {
namespace {

/// How many steps go by between looks for a lane that has become NaN.
constexpr int stretch = 64;

using Lanes = Eigen::Array<double, laneCount, maxDimension>;

}  // namespace

bool LaneDescent::fits(const Method& method, const RunRequest& request) {
  const auto isDefault = [&](const Setting& setting) {
    return setting.name == "step" || request.settings.at(setting.name) == setting.fallback;
  };
  const Problem& problem = *request.problem;
  return method.name == "subgradient" && std::ranges::all_of(method.settings, isDefault) && !problem.plus &&
         problem.constraints.empty() && tapeOf(*problem.whole) != nullptr;
}

LaneDescent::LaneDescent(const RunRequest& request, const Box& box, std::span<const double> moments)
    : objective_(request.objective()),
      program_(*tapeOf(objective_), objective_.dimension(), box.grown(box.size()), true),
      moments_(moments) {
  const Schedule step(request, "step");
  for (int k = 0; k < moments.back(); ++k) steps_.push_back(step.at(k));
}

Vec LaneDescent::exactly(Vec point, int from, int to) const {
  try {
    for (int k = from; k < to && point.allFinite(); ++k) {
      const Vec gradient = objective_.subgradient(point).gradient;
      if (gradient.isZero(0)) break;
      point -= steps_[k] * gradient;
    }
    return point;
  } catch (const DomainError&) {
    return Vec::Constant(undefined);
  }
}

void LaneDescent::run(std::span<const Vec> starts, std::span<Vec> points, const Budget& budget) const {
  LaneMemory memory = program_.scratch();
  Eigen::Map<Lanes> now(LaneProgram::input(memory, 0));
  const int count = static_cast<int>(starts.size());
  for (int lane = 0; lane < laneCount; ++lane) now.row(lane) = starts[std::min(lane, count - 1)];
  int k = 0;
  for (size_t moment = 0; moment < moments_.size(); ++moment) {
    while (k < moments_[moment]) {
      Budget(budget).spend(0);
      const Lanes before = now;
      const int from = k;
      for (const int to = std::min(k + stretch, static_cast<int>(moments_[moment])); k < to; ++k) {
        if (k == 0 || steps_[k] != steps_[k - 1]) program_.setStep(memory, steps_[k]);
        program_.run(memory);
      }
      if (!std::isnan(now.sum())) continue;
      for (int lane = 0; lane < count; ++lane) {
        if (now.row(lane).hasNaN()) now.row(lane) = exactly(before.row(lane), from, k);
      }
    }
    for (int lane = 0; lane < count; ++lane) points[lane * moments_.size() + moment] = now.row(lane);
  }
}

}  // namespace crease
