#pragma once

#include <QImage>
#include <memory>

#include "views/mark_painter.h"

class QOffscreenSurface;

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

  /// Only the GUI thread may make what OpenGL draws on, so it makes one for any other thread that has renderers.
  static std::unique_ptr<QOffscreenSurface> makeSurface();
  static void useOnThisThread(QOffscreenSurface& surface);

  /// With `smooth`, several samples make each pixel.
  Shot render(const Layer& layer, const Stage& stage, const QRectF& area, bool smooth);

 private:
  class Pipeline;
  std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace crease
