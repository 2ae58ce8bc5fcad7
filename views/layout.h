#pragma once

#include <QRectF>
#include <map>
#include <string_view>

#include "engine/study/results.h"
#include "views/projection.h"

// Where everything goes. This needs no fonts and no display, so the mathematics can be sized before there is either.
namespace crease {

/// What a picture needs room for, besides its runs.
struct Contents {
  struct Slot {
    std::string name;
    bool timed = false;
    bool square = false;
    bool operator==(const Slot&) const = default;
  };
  int dimension = 2;
  bool titled = true;
  bool chart = false;  ///< It has one even with no runs.
  std::vector<Slot> plots;
  int listingLines = 0;
  double captionHeight = 0;  ///< In logical pixels.
};

/// What is not shown is missing, or an empty rectangle.
struct Layout {
  double unit = 1;  ///< See `Style`.
  QRectF heading;
  QRectF legend;
  std::map<Space, QRectF> panels;
  std::map<std::string, QRectF> plots;
  QRectF listing;
  QRectF captions;  ///< Its width does not depend on the contents.
};

/// Every rectangle lies on whole device pixels, of which there are `ratio` to a logical one.
Layout layOut(const QRectF& area, double ratio, std::string_view view, int runs, const Contents& contents = {});

/// The part of a flat panel's area that is left inside its title and axes.
QRectF insideAxes(const QRectF& area, double unit);

/// The map's plot. Its scales are equal unless the box is very oblong. It leaves room for a colour bar if it can afford
/// to.
QRectF mapPlot(const QRectF& area, const Box& box, double unit);

/// Half the height of the graph's cube, whose longer side goes from -1 to 1.
constexpr double graphHalfHeight = 0.55;

/// The graph's projection. Its scale does not depend on the azimuth, so it holds still as it is turned.
Projection graphProjection(const QRectF& area, const Box& box, const Range& heights, const Camera& camera, double unit,
                           double halfHeight = graphHalfHeight);

/// How large the scene appears, rounded up in coarse steps so that turning and small resizes need no new mesh.
Detail detailFor(const Scene& scene, const QSizeF& size, double ratio);

}  // namespace crease
