#include "views/space/drape.h"

#include <Eigen/LU>
#include <QtMath>

#include "views/shading.h"

namespace crease {
namespace {

/// The colour at a place that is measured in cells, between those of the four nearest centres.
QRgb colourAt(const QImage& cells, double column, double row) {
  const int left = qFloor(column - 0.5);
  const int top = qFloor(row - 0.5);
  const auto cell = [&](int right, int down) {
    return reinterpret_cast<const QRgb*>(cells.constScanLine(
        std::clamp(top + down, 0, cells.height() - 1)))[std::clamp(left + right, 0, cells.width() - 1)];
  };
  const auto mix = [](QRgb first, QRgb second, double share) {
    const auto weight = static_cast<unsigned>(256 * share);
    const auto part = [&](int shift) {
      return (((first >> shift & 0xff00ff) * (256 - weight) + (second >> shift & 0xff00ff) * weight) >> 8 & 0xff00ff)
             << shift;
    };
    return part(0) | part(8);
  };
  const double across = column - 0.5 - left;
  return mix(mix(cell(0, 0), cell(1, 0), across), mix(cell(0, 1), cell(1, 1), across), row - 0.5 - top);
}

/// The raster's own axes, each as long as the raster is.
Mat axesOf(const Box& box) {
  const int across = box.size().x() > 0 ? 0 : 1;
  const int up = box.size().z() > 0 ? 2 : 1;
  Mat axes;
  axes << box.size()[across] * Vec::Unit(across), box.size()[up] * Vec::Unit(up), Vec::Unit(3 - across - up);
  return axes;
}

}  // namespace

QImage drapedImage(const Mark& mark, const Stage& stage, const QRectF& area, const DepthMap* depth) {
  const auto& raster = std::get<Raster>(mark.shape);
  const double ratio = stage.style.ratio;
  QImage image((area.size() * ratio).toSize().expandedTo({1, 1}), QImage::Format_ARGB32_Premultiplied);
  image.setDevicePixelRatio(ratio);
  image.fill(0);
  if (raster.values.empty() || std::ssize(raster.values) != ptrdiff_t{raster.columns} * raster.rows) return image;
  const QImage cells = rasterImage(raster, mark.role, stage.style.look(mark), stage);

  // From a placed point to its shares of the raster's sides, and its height above the raster.
  const Projection& projection = stage.projection;
  const Mat toShares =
      axesOf(raster.box).inverse() * (projection.bounds.size() / 2).asDiagonal() * projection.axes.inverse();
  const Vec centre = axesOf(raster.box).inverse() * (projection.bounds.centre() - raster.box.lo);
  for (int row = 0; row < image.height(); ++row) {
    auto* pixels = reinterpret_cast<QRgb*>(image.scanLine(row));
    for (int column = 0; column < image.width(); ++column) {
      const QPointF pixel = area.topLeft() + QPointF(column + 0.5, row + 0.5) / ratio;
      Vec at = centre + toShares * (Vec(pixel.x(), pixel.y(), 0) - projection.origin);
      at += toShares.col(2) * (depth != nullptr ? depth->at(pixel) : -at.z() / toShares(2, 2));
      if (at.x() >= 0 && at.x() <= 1 && at.y() >= 0 && at.y() <= 1)
        pixels[column] = colourAt(cells, at.x() * raster.columns, (1 - at.y()) * raster.rows);
    }
  }
  return image;
}

}  // namespace crease
