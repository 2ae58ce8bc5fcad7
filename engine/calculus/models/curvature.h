#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/tape/tape.h"

// What the spelling of a formula proves about its parts, by the rules of convex composition.
namespace crease::models {

struct Curvature {
  bool smooth = false;  ///< It has no switch and no cone.
  bool convex = false;
  bool concave = false;
  bool nonnegative = false;
  bool polyhedral = false;  ///< It is made of affine parts by sums, multiples, max and min.

  [[nodiscard]] bool affine() const { return convex && concave; }
};

/// What happens to a formula when a model is made of it.
enum class Rewriting : std::uint8_t {
  None,
  Inner,  ///< Its largest smooth parts are linearized.
  All,    ///< So are the smooth operations outside its kinks.
};

/// That of each slot. With `linearized`, smooth parts count as affine.
std::vector<Curvature> curvatures(const Tape& tape, bool linearized);

/// The slots of the arguments of huber(t, d), which a graph holds as a product.
struct Huber {
  int argument;
  int width;
};
std::optional<Huber> asHuber(const Tape& tape, int slot);

/// What a nonsmooth slot is a function of. That leaves out the tests of abs, max and min, and a cone's sum.
std::vector<int> argumentsOf(const Tape& tape, int slot, Rewriting rewriting);

/// The slots of the outer functions that give `results`, and the smooth parts that they are applied to.
std::vector<bool> outerSlots(const Tape& tape, const std::vector<int>& results, const std::vector<Curvature>& curvature,
                             Rewriting rewriting);

/// Why the formula is not seen to be a convex function of smooth ones. Empty if it is.
std::string whyNotComposite(const Tape& tape);

}  // namespace crease::models
