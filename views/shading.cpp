#include "views/shading.h"

#include <algorithm>

namespace crease {
namespace {

constexpr double rasterOpacity = 0.62;

QRgb withOpacity(QRgb colour, double opacity) {
  return qPremultiply(qRgba(qRed(colour), qGreen(colour), qBlue(colour), qRound(255 * std::clamp(opacity, 0.0, 1.0))));
}

/// Multiplies each channel by `share` / 256.
QRgb scaled(QRgb colour, unsigned share) {
  return ((colour & 0xff00ffU) * share >> 8U & 0xff00ffU) | ((colour >> 8U & 0xff00ffU) * share & 0xff00ff00U);
}

void addClockwise(QPainterPath& path, QPolygonF polygon) {
  double area = 0;
  for (qsizetype index = 2; index < polygon.size(); ++index) {
    const QPointF first = polygon[index - 1] - polygon[0];
    const QPointF second = polygon[index] - polygon[0];
    area += first.x() * second.y() - first.y() * second.x();
  }
  if (area < 0) std::ranges::reverse(polygon);
  path.setFillRule(Qt::WindingFill);
  path.addPolygon(polygon);
  path.closeSubpath();
}

QRectF bandBetween(double from, double to, const Stage& stage) {
  const auto at = [&](double x) { return stage.projection.pixel(Vec(x, 0, stage.projection.bounds.lo.z())).x(); };
  return {QPointF(at(from), stage.plot.top()), QPointF(at(to), stage.plot.bottom())};
}

}  // namespace

QImage rasterImage(const Raster& raster, Role role, const Look& look, const Stage& stage) {
  const Theme& theme = *stage.style.theme;
  const auto [lo, hi] = stage.heights;
  // Bands lie behind a curve and its grid, and have no surface to cover.
  const double opacity = look.colour.alphaF() * (stage.dimension == 1 ? 0.28 : 1) *
                         (role == Role::Category ? 1.4 * look.shade
                          : role == Role::Memory ? 0.95
                                                 : rasterOpacity);
  const auto colourOf = [&](double value) -> QRgb {
    if (std::isnan(value)) return 0;
    if (role == Role::Surface) return theme.height((value - lo) / (hi - lo));
    if (role != Role::Category) return withOpacity(look.colour.rgb(), opacity * std::min(value, 1.0));
    return withOpacity(theme.category(static_cast<int>(std::clamp(value, -1.0, 1e9))).rgb(), opacity);
  };
  QImage image(raster.columns, raster.rows, QImage::Format_ARGB32_Premultiplied);
  for (int row = 0; row < raster.rows; ++row) {
    const auto values = raster.values.begin() + static_cast<ptrdiff_t>(row) * raster.columns;
    std::transform(values, values + raster.columns, reinterpret_cast<QRgb*>(image.scanLine(raster.rows - 1 - row)),
                   colourOf);
  }
  return image;
}

QRectF rasterPlace(const Raster& raster, const Stage& stage) {
  if (stage.dimension == 1 && stage.space != onPlot) return bandBetween(raster.box.lo.x(), raster.box.hi.x(), stage);
  return QRectF(stage.projection.pixel(raster.box.lo), stage.projection.pixel(raster.box.hi)).normalized();
}

Shade shadeOf(const Region& region, const Projection& projection, const DepthMap& depth) {
  Shade shade;
  for (const std::vector<Vec>& polygon : region.polygons) {
    const std::vector<Vec> placed = projection.clip(polygon);
    if (placed.size() < 3) continue;
    QPolygonF outline;
    for (const Vec& vertex : placed) outline.push_back(pixelOf(vertex));
    const bool hidden = depth.hides(centroid(placed)) && depth.hides(placed.front());
    addClockwise(hidden ? shade.hidden : shade.seen, std::move(outline));
  }
  return shade;
}

Shade bandsOf(const Region& region, const Stage& stage) {
  Shade shade;
  for (const std::vector<Vec>& polygon : region.polygons) {
    if (polygon.empty()) continue;
    const Box extent = Box::around(polygon);
    const QRectF band = bandBetween(extent.lo.x(), extent.hi.x(), stage);
    if (std::isfinite(band.width())) addClockwise(shade.seen, band & stage.plot);
  }
  return shade;
}

Stipple::Stipple(const QRectF& area, double ratio, double radius) : radius_(std::max(radius * ratio, 0.8)) {
  const QRect pixels = QRectF(area.topLeft() * ratio, area.size() * ratio).toAlignedRect();
  image_ = QImage(pixels.size().expandedTo({1, 1}), QImage::Format_ARGB32_Premultiplied);
  image_.setDevicePixelRatio(ratio);
  image_.fill(0);
  corner_ = pixels.topLeft();
}

void Stipple::add(QPointF centre, QRgb colour) {
  const QPointF at = centre * image_.devicePixelRatio() - corner_;
  const QRect cells =
      QRectF(at.x() - radius_, at.y() - radius_, 2 * radius_, 2 * radius_).toAlignedRect() & image_.rect();
  const QRgb ink = qPremultiply(colour);
  for (int row = cells.top(); row <= cells.bottom(); ++row) {
    auto* line = reinterpret_cast<QRgb*>(image_.scanLine(row));
    const double down = row + 0.5 - at.y();
    for (int column = cells.left(); column <= cells.right(); ++column) {
      const double right = column + 0.5 - at.x();
      const double cover = std::min(0.5 + (radius_ * radius_ - right * right - down * down) / (2 * radius_), 1.0);
      if (cover <= 0) continue;
      const QRgb laid = scaled(ink, static_cast<unsigned>(256 * cover));
      line[column] = laid + scaled(line[column], 256 - qAlpha(laid));
    }
  }
}

void Stipple::paint(QPainter& painter) const {
  painter.drawImage(QPointF(corner_) / image_.devicePixelRatio(), image_);
}

}  // namespace crease
