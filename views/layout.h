#pragma once

#include <QRectF>
#include <map>
#include <string_view>

#include "engine/study/results.h"
#include "views/projection.h"

// Where everything goes. This needs no fonts and no display, so the mathematics can be sized before there is either.
namespace crease {

struct Layout {
  double unit = 1;  ///< See `Style`.
  QRectF heading;
  QRectF legend;
  std::map<Space, QRectF> panels;
};

/// Every rectangle lies on whole device pixels, of which there are `ratio` to a logical one.
Layout layOut(const QRectF& area, double ratio, std::string_view view, int runs);

/// The part of a flat panel's area that is left inside its title and axes.
QRectF insideAxes(const QRectF& area, double unit);

/// The map's plot. Its scales are equal unless the box is very oblong.
QRectF mapPlot(const QRectF& area, const Box& box, double unit);

/// The graph's projection. Its scale does not depend on the azimuth, so it holds still as it is turned.
Projection graphProjection(const QRectF& area, const Box& box, const Range& heights, const Camera& camera, double unit);

/// How large the scene appears, rounded up in coarse steps so that turning and small resizes need no new mesh.
Detail detailFor(const Scene& scene, const QSizeF& size, double ratio);

}  // namespace crease
