#pragma once

#include "engine/problem/germ.h"

namespace crease {

/// Two rates of change in one direction d. They agree in all directions just where f is Clarke regular.
struct Derivatives {
  Vec direction;
  double directional;  ///< f'(x; d), the slope of f as it leaves x.
  double clarke;       ///< f°(x; d), the largest slope along d next to x: the support function of the Clarke set.
};

/// `clarke` is the germ's own set.
Derivatives derivativesAlong(Germ& germ, const Subdifferential& clarke, const Vec& direction);

}  // namespace crease
