#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/basics/budget.h"
#include "engine/basics/facts.h"
#include "engine/problem/problem.h"

namespace crease {

/// The first of these that fits. With constraints each is relative to X.
enum class CriticalKind : std::uint8_t {
  Minimum,
  Maximum,
  StrictSaddle,        ///< f is C² nearby, and its Hessian has a negative eigenvalue.
  ActiveStrictSaddle,  ///< The same along an active manifold of lower dimension.
  Other
};

constexpr std::string_view nameOf(CriticalKind kind) {
  return std::array{"minimum", "maximum", "strict-saddle", "active-strict-saddle", "other"}.at(
      static_cast<size_t>(kind));
}

/// An isolated critical point.
struct CriticalPoint {
  Site site;
  double value = 0;
  CriticalKind kind = CriticalKind::Other;
};

/// f is constant along it. A closed one ends where it starts.
struct CriticalCurve {
  std::vector<Vec> points;
  double value = 0;
};

/// A connected plateau, or with three variables also a surface.
struct CriticalRegion {
  int dimension = 0;
  double value = 0;
  Vec point;                            ///< One of its points.
  Box bounds;                           ///< Of the points of it that were found.
  std::vector<Box> cells;               ///< They cover it, and each meets it or nearly.
  std::vector<std::vector<Vec>> tiles;  ///< With three variables, small squares tangent to its surface.
};

/// Points that lie on a curve or in a region are not listed again, nor curves in a region.
struct CriticalSets {
  std::vector<CriticalPoint> points;  ///< In lexicographic order.
  std::vector<CriticalCurve> curves;
  std::vector<CriticalRegion> regions;

  [[nodiscard]] bool empty() const { return points.empty() && curves.empty() && regions.empty(); }
};

struct Critical : CriticalSets {
  /// Where the formal chain rule gives 0 though ∂f does not hold it. Its points have no kind.
  CriticalSets spurious;
  bool complete = true;  ///< False if the search was cut short. What it found is critical all the same.

  /// The critical values in order, each once.
  [[nodiscard]] std::vector<double> values() const;
};

/// All of the closed box where 0 ∈ ∂f + N_X, leaving out where f is not Lipschitz. The box is flat along the axes that
/// are not variables. Throws InputError unless the problem is made of formulas.
Critical findCritical(const Problem& problem, const Box& box, Budget& budget);

Facts factsOf(const Critical& critical);

}  // namespace crease
