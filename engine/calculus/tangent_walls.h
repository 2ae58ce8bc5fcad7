#pragma once

#include "engine/calculus/cells.h"

namespace crease {

struct WallSurvey {
  std::vector<Ray> rays;  ///< Directions inside the wall to look along.
  bool settled =
      true;  ///< They show every order in which the surfaces lie, as far as their curvatures tell them apart.
};

/// Surfaces that are tangent to one wall of directions stand off it by quadratics in the direction, so their order
/// changes only where two of those quadratics meet. This finds those directions, and one between each two.
WallSurvey surveyWall(const Linearization& first, const std::vector<Rounded>& values, const Corner& from,
                      const Corner& to);

}  // namespace crease
