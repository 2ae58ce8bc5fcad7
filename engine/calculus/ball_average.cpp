#include "engine/calculus/ball_average.h"

#include <Eigen/LU>

#include "engine/basics/text.h"
#include "engine/convex/directions.h"

namespace crease {
namespace {

/// Points spread evenly over the unit ball, in opposite pairs, so that the average of a linear function is exact.
std::vector<Vec> ballPoints(int count, int dimension) {
  std::vector<Vec> points;
  const int pairs = std::max(1, count / 2);
  for (int at = 0; at < pairs; ++at) {
    // A Kronecker sequence over the half ball, through a map that keeps volumes.
    const auto turn = [at](double step) { return std::fmod((at + 0.5) * step, 1.0); };
    const double angle = std::numbers::pi * turn(dimension == 2 ? std::numbers::phi : 0.7548776662466927);
    const double height = dimension == 3 ? 2 * turn(0.5698402909980532) - 1 : 0;
    const double ring = std::sqrt(1 - height * height);
    const Vec direction = dimension == 1 ? Vec::UnitX() : Vec(ring * std::cos(angle), ring * std::sin(angle), height);
    const Vec point = std::pow((at + 0.5) / pairs, 1.0 / dimension) * direction;
    points.push_back(point);
    points.emplace_back(-point);
  }
  return points;
}

void requireRadius(double delta) {
  if (!(delta > 0) || !std::isfinite(delta)) throw InputError("An average needs a positive radius delta.");
}

/// The slope of a field along an axis, on which its points are `stride` apart. It is one-sided at a rim or a hole.
std::vector<double> differences(const Field& field, int axis, int stride) {
  std::vector<double> slopes(field.size());
  for (int at = 0; at < field.size(); ++at) {
    const int index = at / stride % field.counts.at(axis);
    const int back = index > 0 && std::isfinite(field.values[at - stride]) ? 1 : 0;
    const int ahead = index + 1 < field.counts.at(axis) && std::isfinite(field.values[at + stride]) ? 1 : 0;
    slopes[at] = (field.values[at + ahead * stride] - field.values[at - back * stride]) /
                 (field.coordinate(axis, index + ahead) - field.coordinate(axis, index - back));
  }
  return slopes;
}

}  // namespace

Subgradient ballAverage(const Objective& objective, const Vec& point, double delta, Budget& budget) {
  requireRadius(delta);
  const int dimension = objective.dimension();
  const int count = static_cast<int>(std::clamp(2e6 / (objective.cost() + 40), 512.0, 32768.0));
  budget.spend(2 * count * (objective.cost() + 40));
  const auto valueAt = [&](const Vec& offset) {
    const Vec at = point + delta * offset;
    const double value = objective.value(at);
    if (!std::isfinite(value))
      throw DomainError("f has no value at " + pointText(coordinatesOf(at, dimension), 6) + ", in the ball.");
    return value;
  };

  const std::vector<Vec> inside = ballPoints(count, dimension);
  double mean = 0;
  for (const Vec& offset : inside) mean += valueAt(offset) / static_cast<double>(inside.size());

  // The moments are the identity over d but for the quadrature's error, which they cancel for a linear function.
  Mat moments = Mat::Identity();
  moments.topLeftCorner(dimension, dimension).setZero();
  Vec sum = Vec::Zero();
  for (const Vec& way : dimension == 1 ? std::vector<Vec>{Vec::UnitX()} : spreadDirections(count / 2, dimension)) {
    moments += way * way.transpose();
    sum += (valueAt(way) - valueAt(-way)) / (2 * delta) * way;
  }
  return {mean, moments.inverse() * sum};
}

void sampleBallAverage(const Objective& objective, double delta, int points, Field& field, Budget& budget) {
  requireRadius(delta);
  const int dimension = objective.dimension();
  const std::vector<Vec> offsets = ballPoints(points, dimension);
  field.values.assign(field.size(), 0);
  Field shifted{.counts = field.counts};
  for (const Vec& offset : offsets) {
    budget.spend(field.size() * (objective.cost() + 10));
    shifted.box = {field.box.lo + delta * offset, field.box.hi + delta * offset};
    objective.sample(shifted);
    for (int at = 0; at < field.size(); ++at)
      field.values[at] += shifted.values[at] / static_cast<double>(offsets.size());
  }
  field.withGradient = true;
  for (int axis = 0, stride = 1; axis < dimension; stride *= field.counts.at(axis++))
    field.gradient.at(axis) = differences(field, axis, stride);
}

}  // namespace crease
