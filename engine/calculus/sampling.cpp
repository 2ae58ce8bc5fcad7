#include "engine/calculus/sampling.h"

#include <hwy/cache_control.h>
#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

#include "engine/calculus/tape_of.h"
#include "engine/tape/lanes.h"

namespace crease {
namespace {

using Axes = std::array<std::vector<double>, maxDimension>;

void loadPoints(const Axes& axes, int first, int count, LaneMemory& memory) {
  const int columns = static_cast<int>(axes[0].size());
  const int rows = static_cast<int>(axes[1].size());
  for (int lane = 0; lane < count;) {
    const int row = (first + lane) / columns;
    const int column = (first + lane) % columns;
    const int run = std::min(count - lane, columns - column);
    // Eigen's loops are vectorized, and for so few numbers quicker than a call to memcpy.
    Eigen::ArrayXd::Map(LaneProgram::input(memory, 0) + lane, run) = Eigen::ArrayXd::Map(&axes[0][column], run);
    // Each thread goes through its lanes in order, so y and z mostly are there already.
    for (const auto& [axis, value] : {std::pair(1, axes[1][row % rows]), std::pair(2, axes[2][row / rows])}) {
      double* lanes = LaneProgram::input(memory, axis);
      if (run < laneCount || columns % laneCount != 0 || lanes[0] != value)
        Eigen::ArrayXd::Map(lanes + lane, run).setConstant(value);
    }
    lane += run;
  }
}

void askOracle(const Objective& objective, Field& field, int index) {
  const auto isNan = [index](const std::vector<double>& part) { return !part.empty() && std::isnan(part[index]); };
  Vec gradient = Vec::Constant(undefined);
  if (!isNan(field.values)) {
    if (std::ranges::none_of(field.gradient, isNan)) return;
    try {
      gradient = objective.subgradient(field.point(index)).gradient;
    } catch (const DomainError&) {
      gradient.setConstant(undefined);
    }
  }
  for (int axis = 0; axis < objective.dimension(); ++axis) field.gradient[axis][index] = gradient[axis];
}

}  // namespace

void sampleInLanes(const Objective& objective, const Tape& tape, Field& field) {
  const int gradientSize = field.withGradient ? objective.dimension() : 0;
  const LaneProgram program(tape, gradientSize, field.box);
  field.values.resize(field.size());
  Axes axes;
  for (int axis = 0; axis < maxDimension; ++axis) {
    field.gradient[axis].resize(axis < gradientSize ? field.size() : 0);
    for (int index = 0; index < field.counts[axis]; ++index) axes[axis].push_back(field.coordinate(axis, index));
  }

  tbb::enumerable_thread_specific<LaneMemory> memories([&] { return program.scratch(); });
  const int blocks = (field.size() + laneCount - 1) / laneCount;
  tbb::parallel_for(tbb::blocked_range(0, blocks, 8), [&](const tbb::blocked_range<int>& range) {
    LaneMemory& memory = memories.local();
    for (int first = range.begin() * laneCount; first < range.end() * laneCount; first += laneCount) {
      const int count = std::min(laneCount, field.size() - first);
      loadPoints(axes, first, count, memory);
      program.run(memory);
      bool doubtful = program.copy(memory, 0, &field.values[first], count);
      for (int axis = 0; axis < gradientSize; ++axis)
        doubtful |= program.copy(memory, axis + 1, &field.gradient[axis][first], count);
      for (int lane = 0; doubtful && gradientSize > 0 && lane < count; ++lane)
        askOracle(objective, field, first + lane);
    }
    hwy::FlushStream();
  });
}

BulkEvaluator::BulkEvaluator(const Objective& objective, const std::optional<Box>& box) : objective_(objective) {
  if (const Tape* tape = tapeOf(objective))
    program_ = std::make_shared<const LaneProgram>(*tape, box ? objective.dimension() : 0, box.value_or(Box()));
}

std::vector<std::vector<double>> BulkEvaluator::outputs(std::span<const Vec> points, int count) const {
  std::vector outputs(count, std::vector(points.size(), undefined));
  if (!program_) return outputs;
  LaneMemory memory = program_->scratch();
  for (int first = 0; first < std::ssize(points); first += laneCount) {
    const int lanes = std::min(laneCount, static_cast<int>(points.size()) - first);
    for (int axis = 0; axis < maxDimension; ++axis) {
      for (int lane = 0; lane < lanes; ++lane) LaneProgram::input(memory, axis)[lane] = points[first + lane][axis];
    }
    program_->run(memory);
    for (int output = 0; output < count; ++output) program_->copy(memory, output, &outputs[output][first], lanes);
  }
  hwy::FlushStream();
  return outputs;
}

std::vector<double> BulkEvaluator::values(std::span<const Vec> points) const {
  std::vector<double> values = std::move(outputs(points, 1).front());
  if (!program_)
    std::ranges::transform(points, values.begin(), [this](const Vec& point) { return objective_.value(point); });
  return values;
}

std::vector<Vec> BulkEvaluator::subgradients(std::span<const Vec> points) const {
  const std::vector<std::vector<double>> parts = outputs(points, 1 + objective_.dimension());
  std::vector<Vec> gradients(points.size(), Vec::Zero());
  for (size_t at = 0; at < points.size(); ++at) {
    for (int axis = 0; axis < objective_.dimension(); ++axis) gradients[at][axis] = parts[axis + 1][at];
    if (!std::isfinite(parts[0][at]) || !gradients[at].allFinite())
      gradients[at] = objective_.subgradient(points[at]).gradient;
  }
  return gradients;
}

}  // namespace crease
