#pragma once

#include <QColor>
#include <QImage>
#include <functional>
#include <span>

#include "views/projection.h"

namespace crease {

/// Red, green and blue times the opacity, and the opacity, each from 0 to 1.
using Tint = Eigen::Array4f;

Tint tintOf(const QColor& colour, double opacity);

/// Translucent triangles and lines, blended from the farthest to the nearest without OpenGL. Triangles that share an
/// edge cover each sample along it once, so a surface shows no mesh.
class Veil {
 public:
  struct Corner {
    Vec inCube;  ///< See `Projection::inCube`. What is outside the cube is cut off.
    Tint tint;
  };

  explicit Veil(Projection projection) : projection_(std::move(projection)) {}

  /// `cornerAt` is called on several threads.
  void addTriangles(int count, const std::function<Corner(int)>& cornerAt,
                    std::span<const std::array<int, 3>> triangles);
  /// The polygon is convex.
  void addPolygon(std::span<const Corner> corners);
  /// A line with soft borders, that many logical pixels wide. It lies over the surface that it runs along.
  void addLine(const Corner& from, const Corner& to, double width);

  /// Paints `area`. What lies behind the surface of `depth` shows through it, more faintly. With `smooth`, four samples
  /// make each pixel. The image is null if there is nothing to see.
  [[nodiscard]] QImage paint(const QRectF& area, double ratio, bool smooth, const DepthMap& depth) &&;

  struct Vertex {
    Eigen::Vector3f placed;
    Tint tint;
  };

 private:
  int addVertex(const Vec& placed, const Tint& tint);

  Projection projection_;
  std::vector<Vertex> vertices_;
  std::vector<std::array<int, 3>> triangles_;
};

}  // namespace crease
