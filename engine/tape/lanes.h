#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <memory>
#include <vector>

#include "engine/basics/geometry.h"
#include "engine/formula/operations.h"

namespace crease {

class LaneCode;
class Tape;

/// How many points a lane program works on at once. A dozen such rows stay in the first-level cache.
constexpr int laneCount = 256;

using LaneMemory = std::vector<double, boost::alignment::aligned_allocator<double, 64>>;

/// A row of the scratch memory. A constant is one vector wide, and its mask of zero keeps reading that vector.
struct Row {
  int offset = 0;
  unsigned mask = 0;
};

struct LaneStep {
  Op op;
  Row result;
  Row a;
  Row b;
  Row test;
  double constant;
};

/// A tape and its gradient, rewritten to run on many points at once with few rows of memory.
///
/// Values have the same bits as those from one point at a time. The gradient is NaN in a lane that may lie on a kink:
/// the caller asks the exact oracle about those.
class LaneProgram {
 public:
  /// `gradientSize` is how many partial derivatives are wanted. `box` holds the points, and so bounds their rounding.
  /// A program that `descends` has no outputs: it replaces each point x by x − α∇f(x), or by NaN where f is undefined.
  LaneProgram(const Tape& tape, int gradientSize, const Box& box, bool descends = false);

  /// Memory for one thread.
  [[nodiscard]] LaneMemory scratch() const { return blank_; }
  [[nodiscard]] static double* input(LaneMemory& scratch, int axis) { return &scratch[axis * laneCount]; }
  void setStep(LaneMemory& scratch, double alpha) const;
  void run(LaneMemory& scratch) const;
  /// Copies the first `count` lanes of the value (output 0) or of a partial derivative. Says whether any is NaN.
  bool copy(const LaneMemory& scratch, int output, double* to, int count) const;

 private:
  std::vector<LaneStep> steps_;
  std::vector<Row> outputs_;
  LaneMemory blank_;
  Row step_;
  std::shared_ptr<const LaneCode> code_;
};

}  // namespace crease
