#pragma once

#include <cstdint>

#include "engine/basics/budget.h"
#include "engine/geometry/manifold.h"
#include "engine/geometry/scale.h"

namespace crease {

/// Why the stratum through a point is no active manifold.
enum class Obstacle : std::uint8_t {
  None,
  Level,    ///< f does not grow in some normal direction, as relu(x) + y² at the origin.
  Crossed,  ///< f falls to one side and rises to another.
  Ridge,    ///< f falls in every normal direction.
  Rough,    ///< The curvature along it jumps.
  Tangled,  ///< Kinks meet here that form no smooth manifold.
};

/// The stratum through a point. It is an *active manifold* M if f is C² along it and grows sharply away from it.
/// With constraints f is infinite outside X. Where f is C², M is an open set.
struct LocalGeometry {
  Manifold stratum;
  int dimension = 0;  ///< Less than the manifold's at a singular point, such as the origin for |xy|.
  Riemannian riemannian;
  /// The least directional derivative over the feasible unit normals, and a normal that attains it. Infinite if there
  /// are none.
  double sharpness = 0;
  Vec weakest = Vec::Zero();
  Obstacle obstacle = Obstacle::None;

  [[nodiscard]] bool active() const { return obstacle == Obstacle::None; }
};

/// The normal space is the span of ∂f, so switches that cancel do not count. Where more seams meet than that space
/// needs, smoothness is judged from points a millionth of the scale away.
/// Throws DomainError where f is not Lipschitz, and InputError outside X.
LocalGeometry geometryAt(const Arrangement& arrangement, const Site& site, const Scale& scale, Budget& budget);

}  // namespace crease
