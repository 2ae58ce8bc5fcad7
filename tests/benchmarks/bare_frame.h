#pragma once

#include "tests/benchmarks/timing.h"
#include "views/layout.h"
#include "views/space/surface.h"

namespace crease {

/// The milliseconds that the 3D view takes to draw an 8 x 8 surface at 1280 x 720: the median of so many.
inline double bareFrame(int count) {
  Mesh mesh;
  for (int at = 0; at < 81; ++at) {
    const int row = at / 9;
    mesh.points.emplace_back(at % 9 / 4.0 - 1, row / 4.0 - 1, std::abs(at % 9 / 4.0 - 1));
    mesh.gradients.emplace_back(1, 0, 0);
    if (at % 9 < 8 && row < 8)
      mesh.triangles.insert(mesh.triangles.end(), {{at, at + 1, at + 10}, {at, at + 10, at + 9}});
  }
  const Layer layer = std::make_shared<std::vector<Mark>>(1, Mark{"surface", onGraph, Role::Surface, mesh});
  const QRectF area(0, 0, 1280, 720);
  SurfaceRenderer renderer;
  const auto draw = [&](int at) {
    const Projection seen = graphProjection(area, {Vec(-1, -1, 0), Vec(1, 1, 0)}, {}, {3.0 * at}, 1);
    renderer.render(layer, {.space = onGraph, .plot = area, .projection = seen}, area, false);
  };
  return medianMilliseconds(draw, count);
}

}  // namespace crease
