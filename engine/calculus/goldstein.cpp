#include "engine/calculus/goldstein.h"

#include <fmt/format.h>

#include "engine/calculus/goldstein/extremes.h"
#include "engine/convex/hull.h"
#include "engine/convex/outline.h"

// The seams cut the ball into faces, on each of which the Clarke set is the hull of the same pieces' gradients. If
// those are constant, one point of each face gives the whole set. Otherwise the points are starts for local searches,
// which give the set's support function, and from that come its outline and its shortest vector.
namespace crease {
namespace {

/// Of the set's size. The searches and the rough hull take the rest of 0.1%.
constexpr double outlineTolerance = 6e-4;

double noiseOf(const std::vector<Vec>& points) {
  const Box range = Box::around(points);
  return 1e-14 * std::max(largest(range.lo), largest(range.hi));
}

void searchBetweenSamples(goldstein::Ball& ball, goldstein::Samples& samples, GoldsteinSet& set) {
  goldstein::Extremes extremes(ball, samples);
  extremes.approachZero();
  const double noise = noiseOf(samples.cloud);
  const auto keep = [&](const Vec& point) { return samples.cloud.emplace_back(point); };
  for (int axis = 0; axis < ball.dimension; ++axis) {
    for (const double sign : {1, -1}) keep(extremes.farthest(sign * Vec::Unit(axis), noise));
  }
  const double tolerance = std::max(outlineTolerance * largest(Box::around(samples.cloud).size()), noise);

  // The shortest vector comes before the outline, which can use up any budget.
  if (samples.nearest > 0 && !minNorm(samples.cloud).point.isZero(0))
    set.minNorm = minNorm([&](const Vec& direction) { return keep(extremes.exactlyFarthest(direction)); }).point;
  if (!samples.open.empty()) {
    std::ranges::for_each(
        traceOutline([&](const Vec& direction) { return extremes.farthest(direction, tolerance / 8); }, ball.dimension,
                     tolerance,
                     [&] {
                       ball.spend(0, 1500);
                       return ball.affords(0.05);
                     }),
        keep);
  }
  set.complete = set.complete && ball.affords(0.05);
  set.vertices = convexHull(samples.cloud, std::max(noise, 1e-6 * tolerance), true);
  set.curved = set.vertices.size() > 2;
  // A search that was cut short, or missed a peak, may leave a shorter vector among those found since.
  for (const Vec& other : {minNorm(samples.cloud).point, samples.shortest}) {
    if (other.stableNorm() < (1 - 1e-13) * set.minNorm.stableNorm()) set.minNorm = other;
  }
  if (largest(set.minNorm) <= 8 * Rounded::unit * largest(Box::around(set.vertices).size())) set.minNorm.setZero();
}

}  // namespace

GoldsteinSet goldsteinSet(const Objective& objective, const Vec& point, double delta, Budget& budget) {
  if (!(delta >= 0) || !std::isfinite(4 * (delta + largest(point))))
    throw InputError(
        fmt::format("The radius delta must be 0 or more, and small enough to compute with: not {}.", delta));
  if (delta == 0) {
    const Subdifferential clarke = objective.germAt(Site::at(point))->clarke();
    return {clarke.vertices, clarke.minNorm, clarke.minNorm.stableNorm(), point, clarke.exact, clarke.curved, true};
  }

  goldstein::Ball ball(objective, point, delta, budget);
  goldstein::Samples samples = goldstein::sampleBall(ball);
  GoldsteinSet set;
  set.complete = samples.complete;
  if (samples.varies) {
    searchBetweenSamples(ball, samples, set);
  } else {
    set.vertices = convexHull(samples.cloud, noiseOf(samples.cloud));
    set.minNorm = minNorm(set.vertices).point;
  }
  set.nearStationarity = samples.nearest;
  set.nearPoint = samples.nearPoint;
  set.parts = std::move(samples.parts);
  set.exact = set.complete && samples.exact && !samples.varies;
  return set;
}

}  // namespace crease
