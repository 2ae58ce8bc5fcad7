#pragma once

#include "engine/basics/marks.h"

namespace crease {

/// Stands in for a layer of very many triangles while the camera turns, and is kept for as long as that layer is.
class CoarseMeshes {
 public:
  /// The layer itself unless it is that large. `bounds` are those of the view.
  const Layer& of(const Layer& layer, const Box& bounds);

 private:
  Layer fine_;
  Box bounds_;
  Layer coarse_;
};

}  // namespace crease
