#pragma once

#include <QImage>
#include <memory>

#include "views/mark_painter.h"

namespace crease {

/// The part of a mesh that lies within the heights, in the projection's cube, with each gradient in the cube's units.
Mesh meshInCube(const Mesh& mesh, const Projection& projection);

/// Shades the meshes of a layer off screen. It is the only user of VTK and OpenGL.
class SurfaceRenderer {
 public:
  struct Shot {
    QImage colour;  ///< In device pixels, and transparent beside the surface.
    DepthMap depth;
  };

  /// Throws std::runtime_error, saying what to install, if there is no OpenGL 3.2.
  SurfaceRenderer();
  ~SurfaceRenderer();

  /// With `smooth`, several samples make each pixel.
  Shot render(const Layer& layer, const Stage& stage, const QRectF& area, bool smooth);

 private:
  class Pipeline;
  std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace crease
