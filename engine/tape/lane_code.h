#pragma once

#include <memory>

#include "engine/tape/lanes.h"

namespace crease {

/// A lane program as AVX2 machine code. It keeps its rows in registers, where the interpreter stores and loads each
/// result, and gives the same bits.
class LaneCode {
 public:
  virtual ~LaneCode() = default;
  virtual void run(double* memory) const = 0;
};

/// Only the rows `results` are sure to be in memory afterwards. Null if the processor or the system does not allow it,
/// or the program has a transcendental function, whose own time would hide the gain.
std::shared_ptr<const LaneCode> compileLanes(const std::vector<LaneStep>& steps, const std::vector<Row>& results);

}  // namespace crease
