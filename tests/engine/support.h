#pragma once

#include <fmt/format.h>

#include <QTest>
#include <random>
#include <string>

#include "engine/basics/text.h"
#include "engine/calculus/formula_objective.h"
#include "engine/calculus/reading.h"

namespace crease::testing {

inline std::shared_ptr<const Objective> objectiveOf(const std::string& formula, int dimension = 2) {
  return compile(parseFormula(formula), {}, dimension);
}

inline std::shared_ptr<const Problem> problemOf(Statement statement, int dimension = 0) {
  statement.variables = dimension;
  return std::make_shared<const Problem>(Reading(statement).compile({}));
}

inline Vec pointOf(const std::string& text) { return toVec(parsePoint(text, "point")); }
inline int dimensionOf(const std::string& point) { return static_cast<int>(parsePoint(point, "point").size()); }
inline std::string textOf(const Vec& point) { return pointText(coordinatesOf(point, 3), 15); }

/// How many seeded cases to try. CREASE_TRIALS asks for more than the usual.
inline unsigned trials(int usual) { return std::max(usual, qEnvironmentVariableIntValue("CREASE_TRIALS")); }

/// The message of the InputError that `action` throws, or "accepted".
template <class Action>
std::string refusal(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

/// Seeded formulas with small whole coefficients, so that kinks coincide, cancel and touch far more often than by
/// chance.
class RandomFormulas {
 public:
  RandomFormulas(unsigned seed, int dimension) : random_(seed), dimension_(dimension) {}

  int whole(int lo, int hi) { return lo + static_cast<int>(random_() % (hi - lo + 1)); }
  double real(double lo, double hi) { return lo + (hi - lo) * static_cast<double>(random_()) / 0x1p32; }

  Vec point(double reach) {
    Vec result = Vec::Zero();
    for (int axis = 0; axis < dimension_; ++axis) result[axis] = real(-reach, reach);
    return result;
  }

  std::string linear() {
    std::string text = "0";
    for (int axis = 0; axis < dimension_; ++axis) text += fmt::format("{:+}*{}", whole(-2, 2), "xyz"[axis]);
    return "(" + text + ")";
  }

  std::string curved() {
    const std::string slope = linear();
    const std::string inner = linear();
    const int shift = whole(-2, 2);
    const int kind = whole(0, 3);
    const std::string bend = kind == 0 ? "0" : kind == 1 ? inner + "^2/4" : kind == 2 ? "sin" + inner : inner + "*x/3";
    return fmt::format("({}+{}{:+}/2)", slope, bend, shift);
  }

  /// Nests abs, max, min, sums and differences over what `leaf` makes.
  std::string nested(int depth, std::string (RandomFormulas::*leaf)()) {
    if (depth == 0) return (this->*leaf)();
    const std::string a = nested(depth - 1, leaf);
    const std::string b = nested(whole(0, depth - 1), leaf);
    const std::array forms{"max({},{})", "min({},{})", "(abs({})+{})", "({}-abs({}))", "(relu({})+{})", "({}+{})"};
    return fmt::format(fmt::runtime(forms.at(whole(0, 5))), a, b);
  }

 private:
  std::mt19937 random_;
  int dimension_;
};

}  // namespace crease::testing

/// Verifies, and on failure prints the formatted rest.
#define CHECK(condition, ...) QVERIFY2(condition, fmt::format(__VA_ARGS__).c_str())
