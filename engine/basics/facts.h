#pragma once

#include <string>
#include <variant>
#include <vector>

#include "engine/basics/geometry.h"

namespace crease {

struct Fact;
using Facts = std::vector<Fact>;

/// A named result that a command prints, as JSON or as a table. Points are printed with the problem's dimension.
struct Fact {
  std::string name;  ///< In snake_case.
  /// Nothing, a value, numbers, points, a group of facts, or a list of like groups.
  std::variant<std::monostate, bool, double, std::string, Vec, std::vector<double>, std::vector<Vec>, Facts,
               std::vector<Facts>>
      value;
};

}  // namespace crease
