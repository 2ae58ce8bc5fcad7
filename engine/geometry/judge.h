#pragma once

#include <cstdint>

#include "engine/basics/budget.h"
#include "engine/geometry/arrangement.h"

namespace crease {

/// Decides which points of a box are critical.
struct Judge {
  enum class Verdict : std::uint8_t {
    No,      ///< Also outside the box or X, and where f is not Lipschitz.
    Formal,  ///< Only for the formal chain rule.
    Clarke
  };

  const Arrangement& arrangement;
  Box box;
  Budget& budget;

  [[nodiscard]] Verdict operator()(const Site& site) const;
};

}  // namespace crease
