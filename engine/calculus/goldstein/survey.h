#pragma once

#include "engine/calculus/goldstein/faces.h"

namespace crease::goldstein {

/// A box of the subdivision, with a point of each face in it.
struct Plot {
  Box box;
  std::vector<Spot> spots;
  bool bent = false;  ///< A seam or a piece is not affine in it.
};

struct Survey {
  std::vector<Plot> plots;
  bool complete = true;
};

/// Covers the ball with boxes in which few seams cross, and in which seams and gradients bend little enough for local
/// searches to find what lies between the samples.
Survey survey(Ball& ball);

}  // namespace crease::goldstein
