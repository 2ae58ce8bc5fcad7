#pragma once

#include <cstdint>
#include <initializer_list>

#include "engine/basics/geometry.h"

namespace crease {

/// Random numbers that depend only on their keys, such as (seed, step). They are the same on every machine and thread,
/// and making a stream costs no more than drawing from one.
class Random {
 public:
  explicit Random(std::initializer_list<std::uint64_t> keys);

  std::uint64_t bits();
  /// Strictly between 0 and 1.
  double uniform();
  double normal();
  /// From 0 to `count` − 1.
  int below(int count);
  Vec onSphere(int dimension);
  Vec inBall(int dimension);

 private:
  std::uint64_t state_ = 0;
};

}  // namespace crease
