#include "engine/landscape/seam_gauge.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "engine/convex/directions.h"
#include "engine/convex/hull.h"
#include "engine/problem/projection.h"

namespace crease {
namespace {

/// Gradients that differ by less than this share of their length count as one.
constexpr double leastJump = 1e-3;

const std::vector<Vec>& directionsIn(int dimension) {
  static const std::array<std::vector<Vec>, 3> directions{
      {{Vec::UnitX(), -Vec::UnitX()}, spreadDirections(24, 2), spreadDirections(96, 3)}};
  return directions.at(dimension - 1);
}

}  // namespace

SeamGauge::SeamGauge(const Objective& objective, const Frame& frame, Vec cell)
    : objective_(objective),
      cell_(std::move(cell)),
      hair_((1e-8 * cell_).cwiseMax(1e3 * Rounded::unit * frame.box.lo.cwiseAbs().cwiseMax(frame.box.hi.cwiseAbs()))),
      rise_((frame.heights.hi - frame.heights.lo) * largest(cell_.cwiseQuotient(frame.box.size()))) {}

void SeamGauge::evaluate(const Vec& point) {
  objective_.evaluate(point, {}, jets_);
  work_ += 3 * objective_.cost() + 30;
}

std::optional<Vec> SeamGauge::settle(const Vec& start, std::span<const int> functions, std::optional<double> level,
                                     const Vec& movable) {
  boost::container::small_vector<int, 12> all(functions.begin(), functions.end());
  const Vec scale = cell_.cwiseProduct(movable);
  Vec point = start;
  for (int iteration = 0; iteration < 8; ++iteration) {
    evaluate(point);
    if (level && iteration == 0) all.push_back(static_cast<int>(jets_.size()) - 1);
    jets_.back().value -= level.value_or(0);
    const Vec step = Normals(jets_, {all.data(), all.size()}, scale).newtonStep(jets_).cwiseProduct(scale);
    point += step;
    if (!step.allFinite() || largest((point - start).cwiseQuotient(cell_)) > 0.5) return {};
    if (largest(step.cwiseQuotient(hair_)) < 0.1) return point;
  }
  return {};
}

int SeamGauge::codimension(const Vec& near, std::span<const int> functions) {
  const std::optional<Vec> point = settle(near, functions);
  if (!point) return 0;
  const Normals normals(jets_, functions, cell_);
  if (normals.rank() == 0) return 0;
  const double radius = largest(hair_.cwiseQuotient(cell_));
  boost::container::small_vector<Vec, 24> gradients;
  double steepest = 0;
  Range values{infinity, -infinity};
  for (const Vec& direction : directionsIn(normals.rank())) {
    Vec offset = Vec::Zero();
    for (int axis = 0; axis < normals.rank(); ++axis) offset += radius * direction[axis] * normals.direction(axis);
    evaluate(*point + offset.cwiseProduct(cell_));
    const Vec gradient = gradientOf(jets_.back()).cwiseProduct(cell_);
    if (!gradient.allFinite() || !std::isfinite(jets_.back().value)) continue;
    gradients.push_back(gradient);
    steepest = std::max(steepest, largest(gradient));
    values = {std::min(values.lo, jets_.back().value), std::max(values.hi, jets_.back().value)};
  }
  if (gradients.empty()) return 0;
  const double tolerance = leastJump * (steepest + rise_);
  if (normals.rank() == 1 && values.hi - values.lo > tolerance) return 1;
  return std::ssize(affineBasis({gradients.data(), gradients.size()}, tolerance)) >= normals.rank() ? normals.rank()
                                                                                                    : 0;
}

}  // namespace crease
