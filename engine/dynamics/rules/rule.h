#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace crease {

class Tape;

/// An update rule that the user has typed, such as `m = 0.9m + g; x = x - step*m`: assignments that are done in order
/// at each step. Names that it assigns keep their values from step to step, and start at zero.
struct Rule {
  /// The slots of the names that every rule has. All but the first are set anew at each step.
  enum Slot : std::uint8_t { xSlot, gSlot, kSlot, stepSlot };

  enum class Operation : std::uint8_t {
    Number,
    Name,
    Coordinate,  ///< Of x.
    Add,
    Subtract,
    Multiply,
    Divide,
    Negate,
    Power,
    Compare,  ///< Positive where the first part is the larger.
    If,
    Elementwise,  ///< A function of the formula language.
    Max,
    Min,
    Sign,
    Norm,
    Dot,
    Sum,
    Mean,
    Vector,
    Value,
    Gradient,
    Prox,
    Project,
    Noise,
    Normal,
  };

  struct Node {
    Operation operation = Operation::Number;
    std::vector<int> parts;
    double number = 0;
    int index = 0;  ///< A slot or an axis.
    std::shared_ptr<const Tape> function;
  };

  struct Assignment {
    int slot = 0;
    int node = 0;
    std::string text;  ///< As it was typed.
    std::string tex;
  };

  std::vector<std::string> names;  ///< By slot, in TeX.
  std::vector<Node> nodes;
  std::vector<Assignment> assignments;
  bool readsG = false;  ///< It uses the subgradient at the iterate.

  [[nodiscard]] bool uses(Operation operation) const;
};

/// Throws an InputError whose message points at the fault.
Rule readRule(const std::string& text, const std::map<std::string, double>& parameters, int dimension);

}  // namespace crease
