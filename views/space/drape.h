#pragma once

#include <QImage>

#include "views/mark_painter.h"

namespace crease {

/// An image of `area` with a Raster laid on the surface of `depth`, or without one on the raster's own plane.
QImage drapedImage(const Mark& mark, const Stage& stage, const QRectF& area, const DepthMap* depth);

}  // namespace crease
