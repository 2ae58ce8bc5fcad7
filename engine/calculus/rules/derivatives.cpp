#include "engine/calculus/rules/derivatives.h"

#include "engine/convex/farthest.h"

namespace crease {

Derivatives derivativesAlong(Germ& germ, const Subdifferential& clarke, const Vec& direction) {
  const double slope = germ.toward({{direction}}).gradient.dot(direction) + 0.0;
  if (germ.regular()) return {direction, slope, slope};
  const double support = farthestOf(clarke.vertices, direction).dot(direction) + 0.0;
  // A traced set falls a little short of the true one, which holds the gradient that gave the slope.
  return {direction, slope, clarke.exact ? support : std::max(support, slope)};
}

}  // namespace crease
