#pragma once

#include "engine/landscape/line_walk.h"

namespace crease {

/// The value of f and its derivative along a line.
struct LineSample {
  double t = 0;
  double value = 0;
  double slope = 0;
};

/// A place where f is not smooth along a line.
struct LineBreak {
  enum Kind : std::uint8_t {
    Corner,
    Cusp,  ///< f is continuous, but not Lipschitz.
    Gap,   ///< A jump, a missing point, or the end of the domain.
    Pole
  };
  Kind kind = Corner;
  double t = 0;      ///< The number with the fewest digits that it may be.
  double value = 0;  ///< NaN if there is none.
  LineSample left;   ///< The limits from each side. NaN if there are none.
  LineSample right;

  [[nodiscard]] bool isValley() const { return left.slope < right.slope; }
};

/// A function along a line, as it will be drawn.
struct LineProfile {
  std::vector<std::vector<LineSample>> arcs;  ///< Smooth stretches, in order, which end exactly at the breaks.
  std::vector<LineBreak> breaks;
  Range heights;  ///< All values, unless a pole or a steep wall would flatten the rest.
  Range slopes;   ///< The same for the derivative. It holds zero.
  double typicalSlope = 1;
  bool complete = true;
};

/// `across` is the pixels that the span takes. A switch across which the slope does not jump is no break.
LineProfile profileAlong(const Objective& objective, const LineSpan& line, double across, Budget& budget);

/// The graph of the values, or of the slopes, as points (t, 0, height). Points that add nothing are left out.
Curves graphOf(const LineProfile& profile, double LineSample::* height = &LineSample::value);

}  // namespace crease
