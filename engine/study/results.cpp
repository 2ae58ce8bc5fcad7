#include "engine/study/results.h"

#include "engine/basics/text.h"
#include "engine/calculus/nearest.h"
#include "engine/dynamics/method.h"
#include "engine/layers/drawing.h"
#include "engine/layers/ground.h"
#include "engine/problem/projection.h"

namespace crease {

namespace {

constexpr double snapOperations = 2e6;

/// A switch that cancels is no kink, but it is where the rules of calculus go wrong.
Vec onNearestSeam(const Objective& objective, const Vec& point, const Vec& reach) {
  if (objective.cost() > snapOperations / 100) return point;
  std::vector<Jet> jets;
  objective.evaluate(point, {}, jets);
  const auto distance = [&](const Seam& seam) {
    const Jet& test = jets[seam.function];
    return std::fmin(std::abs(test.value) / gradientOf(test).cwiseProduct(reach).norm(), infinity);
  };
  const auto nearest = std::ranges::min_element(objective.seams(), {}, distance);
  if (nearest == objective.seams().end() || distance(*nearest) > 1 || distance(*nearest) < 1e-9) return point;
  const std::optional<Site> site = project(objective, point, std::array{nearest->function}, {}, reach.cwiseSign());
  return site && (site->point - point).norm() <= 2 * reach.norm() ? site->point : point;
}

}  // namespace

Vec snap(const Results& results, const Vec& point, const Vec& reach, bool feasible) {
  if (!results.ground) return point;
  const Vec wanted = lowered(point, results.picture.dimension);
  Vec landed = results.ground->snap(wanted, reach);
  if (results.scene.layers.contains("chain-rule") || results.scene.layers.contains("autodiff-faults"))
    landed = onNearestSeam(*results.problem->whole, landed, reach);
  try {
    Budget budget(snapOperations);
    const Vec inside = nearestFeasible(*results.problem, landed, budget);
    if (feasible || (inside - wanted).norm() <= 2 * reach.norm()) landed = inside;
  } catch (const InputError&) {
    return landed;  // X is empty, and the picture says so.
  }
  return landed;
}

Scene studiedPart(Scene scene, bool followsStep) {
  const Scene plain;
  scene.camera = plain.camera;
  scene.view = plain.view;
  scene.theme = plain.theme;
  scene.position = followsStep && scene.position ? std::optional(std::floor(*scene.position)) : plain.position;
  scene.speed = plain.speed;
  return scene;
}

int stepShown(const Scene& scene, double length) {
  return static_cast<int>(std::max(std::min(scene.position.value_or(length), length - 1), 0.0));
}

RunRequest requestOf(const Run& run, std::shared_ptr<const Problem> problem, const Box& box) {
  const Vec start = lowered(toVec(run.from), problem->dimension);
  return {std::move(problem), start, run.steps, run.time, run.settings, static_cast<std::uint64_t>(run.seed), box};
}

Run suggestRun(const Results& results, const std::string& method, const Vec& start) {
  Run run{.method = method, .from = coordinatesOf(start, results.picture.dimension)};
  if (!results.ground) return run;
  const Frame& frame = results.ground->frame;
  const Method& chosen = findMethod(method);
  if (chosen.continuous) {
    // As long as it takes to go four times across the box at a typical speed.
    const double side = frame.box.size().head(results.picture.dimension).minCoeff();
    run.time = parseNumber(roundedText(4 * side / frame.slope, 1), "time");
  }
  try {
    run.settings = suggestedSettings(chosen, requestOf(run, results.problem, frame.box));
  } catch (const InputError&) {
    return run;  // Its card will say why it cannot start.
  }
  return run;
}

}  // namespace crease
