#pragma once

#include <QImage>
#include <QPainter>
#include <QPainterPath>

#include "views/stage.h"

// Marks that cover an area, and crowds of points.
namespace crease {

/// A pixel for each cell. `look` is the mark's own.
QImage rasterImage(const Raster& raster, Role role, const Look& look, const Stage& stage);

/// Where that image goes on a flat stage. With one variable it is a row of upright bands.
QRectF rasterPlace(const Raster& raster, const Stage& stage);

/// A region in pixels. All its polygons turn the same way, so that one fill leaves no seams and no darker overlaps.
struct Shade {
  QPainterPath seen;
  QPainterPath hidden;
};

Shade shadeOf(const Region& region, const Projection& projection, const DepthMap& depth);

/// A region of the x axis, as upright bands.
Shade bandsOf(const Region& region, const Stage& stage);

/// Draws discs straight into an image, which is many times faster than a painter.
class Stipple {
 public:
  Stipple(const QRectF& area, double ratio, double radius);

  void add(QPointF centre, QRgb colour);
  void paint(QPainter& painter) const;

 private:
  QImage image_;
  QPoint corner_;  ///< In device pixels, as is the radius.
  double radius_;
};

}  // namespace crease
