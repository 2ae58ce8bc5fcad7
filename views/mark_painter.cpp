#include "views/mark_painter.h"

namespace crease {
namespace {

/// Beyond so many stretches, lines are hairlines: wide ones would blot the picture, and take far longer.
constexpr size_t crowd = 3000;
/// The share of a plot that one family of curves may cover.
constexpr double mostInk = 0.15;
/// QPainter's time for a wide polyline grows with the square of its length.
constexpr int chunk = 24;

QPen roundPen(const QColor& colour, double width) {
  return {colour, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin};
}

}  // namespace

MarkPainter::MarkPainter(QPainter& painter, const Stage& stage, const DepthMap& depth, double position)
    : painter_(painter), stage_(stage), depth_(depth), position_(position), placer_(stage.plot) {}

void MarkPainter::paint(TracedLayer& traced) {
  if (!traced.layer) return;
  traced_ = &traced;
  for (const Mark& mark : *traced.layer) {
    if ((mark.spaces & stage_.space) == 0) continue;
    mark_ = &mark;
    look_ = stage_.style.look(mark);
    std::visit([this](const auto& shape) { draw(shape); }, mark.shape);
  }
}

void MarkPainter::finish() {
  for (const auto& [handle, look] : handles_) {
    look_ = look;
    ring(handle->at);
  }
  for (const auto& [label, look] : labels_) {
    if (!stage_.projection.shows(label->at)) continue;
    const MathText text(label->tex, stage_.style.mathSize());
    if (const auto place = placer_.claimAround(text, stage_.projection.pixel(label->at), 9 * stage_.style.unit)) {
      text.paint(painter_, place->topLeft(), look.colour, translucent(stage_.style.theme->paper, 0.8));
    }
  }
}

void MarkPainter::draw(const Dots& dots) {
  for (const Vec& point : dots.points) dot(point, dots.points.size() > 100 ? look_.radius / 2 : look_.radius);
}

void MarkPainter::draw(const Curves& curves) {
  const auto [entry, isNew] = traced_->tracings.try_emplace(mark_);
  if (isNew) entry->second = trace(curves, stage_.projection, depth_);
  // Where curves are dense they get thinner, so that the colours still show between them.
  double length = 1;
  for (const Tracing::Stretch& stretch : entry->second.stretches) length += lengthOf(stretch.to - stretch.from);
  const double affordable = mostInk * stage_.plot.width() * stage_.plot.height() / length;
  look_.width = std::clamp(affordable, 0.4 * look_.width, look_.width);
  stroke(entry->second, 0, false);
}

void MarkPainter::draw(const Track& track) {
  if (track.points.empty()) return;
  const auto [entry, isNew] = traced_->tracings.try_emplace(mark_);
  Tracing& tracing = entry->second;
  // A method is a thin line through dots. A flow is wide, so it still shows under one.
  const bool stepped = track.stepped;
  const double fineness = track.stops.size() > 60 ? 0.72 : 1;
  const double radius = 0.85 * fineness * look_.radius;
  if (stepped) look_.width *= 0.46 * fineness;
  if (isNew) tracing = trace(track, stage_.projection, depth_, 2.5 * radius);
  if (stage_.space == onChart && 2.5 * radius * static_cast<double>(track.stops.size()) > stage_.plot.width())
    tracing.stops.clear();
  if (stage_.space == onChart) strokePart(tracing, HUGE_VAL, false, QPen(translucent(look_.colour, 0.25), 0));
  stroke(tracing, position_, !stepped && stage_.space != onChart);
  for (const Tracing::Stop& stop : tracing.stops) {
    if (stop.time > position_) break;
    disc(stop.at, stepped ? radius : 1.2 * look_.radius, faded(look_.colour, stop.hidden), {}, 0);
  }
  dot(headOf(track, position_), (stepped ? 1.55 : 2.05) * look_.radius);
}

void MarkPainter::draw(const Arrow& arrow) {
  const std::optional<Clipped> part = stage_.projection.clip(arrow.from, arrow.to);
  if (!part) return;
  const QLineF line(pixelOf(part->from), pixelOf(part->to));
  if (line.length() < 1) return;
  const QColor colour = faded(look_.colour, depth_.hides((part->from + part->to) / 2));
  const double head = part->end < 1 ? 0 : std::min(5.5 * look_.width, 0.6 * line.length());
  const QPointF along = (line.p2() - line.p1()) * head / line.length();
  const QPointF across(-0.4 * along.y(), 0.4 * along.x());
  painter_.setPen(roundPen(colour, look_.width));
  painter_.drawLine(line.p1(), line.p2() - 0.7 * along);
  painter_.setPen(Qt::NoPen);
  painter_.setBrush(colour);
  painter_.drawPolygon(
      QPolygonF({line.p2(), line.p2() - along + across, line.p2() - 0.8 * along, line.p2() - along - across}));
  placer_.avoid(line);
}

void MarkPainter::draw(const ConvexSet& set) {
  Curves outline{{set.vertices}};
  if (set.vertices.size() > 2) {
    outline.lines[0].push_back(set.vertices.front());
    look_.width *= 0.75;
    QPolygonF polygon;
    for (const Vec& vertex : set.vertices) polygon.push_back(stage_.projection.pixel(vertex));
    painter_.setPen(Qt::NoPen);
    painter_.setBrush(translucent(look_.colour, 0.2));
    painter_.drawPolygon(stage_.plot.contains(polygon.boundingRect()) ? polygon : polygon.intersected(stage_.plot));
  }
  const Tracing tracing = trace(outline, stage_.projection, depth_);
  stroke(tracing, 0, false);
  for (const Tracing::Stretch& stretch : tracing.stretches) placer_.avoid({stretch.from, stretch.to});
  if (set.curved || set.vertices.size() > 40) return;
  for (const Vec& vertex : set.vertices) dot(vertex, look_.radius * (set.vertices.size() == 1 ? 1.5 : 1));
}

void MarkPainter::draw(const Raster& raster) {
  if (!stage_.projection.flat || raster.values.empty()) return;
  const Range& heights = stage_.heights;
  QImage image(raster.columns, raster.rows, QImage::Format_ARGB32_Premultiplied);
  for (int row = 0; row < raster.rows; ++row) {
    auto* line = reinterpret_cast<QRgb*>(image.scanLine(raster.rows - 1 - row));
    for (int column = 0; column < raster.columns; ++column) {
      const double share = (raster.values[row * raster.columns + column] - heights.lo) / (heights.hi - heights.lo);
      line[column] = std::isnan(share) ? 0 : stage_.style.theme->height(share);
    }
  }
  painter_.setRenderHint(QPainter::SmoothPixmapTransform);
  painter_.drawImage(
      QRectF(stage_.projection.pixel(raster.box.lo), stage_.projection.pixel(raster.box.hi)).normalized(), image);
}

void MarkPainter::stroke(const Tracing& tracing, double until, bool cased) {
  const double hairline = 1 / stage_.style.ratio;
  const bool crowded = tracing.stretches.size() > crowd;
  const double width = crowded ? std::min(look_.width, hairline) : look_.width;
  if (look_.hiddenOpacity > 0 && (!crowded || mark_->role == Role::Run)) {
    strokePart(tracing, until, true,
               QPen(faded(look_.colour, true), 0.8 * width, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
  }
  if (cased && !crowded) {
    const QColor casing = translucent(stage_.style.theme->paper, 0.6);
    strokePart(tracing, until, false,
               QPen(casing, width + 1.8 * stage_.style.unit, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
  }
  QPen pen = roundPen(look_.colour, width);
  // Round caps would overlap, and show as beads in a translucent line.
  if (look_.colour.alpha() < 255) pen.setCapStyle(Qt::FlatCap);
  strokePart(tracing, until, false, pen);
}

void MarkPainter::strokePart(const Tracing& tracing, double until, bool hidden, const QPen& pen) {
  painter_.setPen(pen);
  QPolygonF line;
  for (const Tracing::Stretch& stretch : tracing.stretches) {
    if (stretch.begin > until) break;
    if (stretch.hidden != hidden) continue;
    if (line.empty() || line.size() >= chunk || line.back() != stretch.from) {
      painter_.drawPolyline(line);
      line = {stretch.from};
    }
    const double share = stretch.end <= until ? 1 : (until - stretch.begin) / (stretch.end - stretch.begin);
    line.push_back(QLineF(stretch.from, stretch.to).pointAt(share));
  }
  painter_.drawPolyline(line);
}

void MarkPainter::disc(QPointF centre, double radius, const QColor& fill, const QColor& rim, double rimWidth) {
  painter_.setPen(rim.isValid() ? QPen(rim, rimWidth) : QPen(Qt::NoPen));
  painter_.setBrush(fill);
  painter_.drawEllipse(centre, radius, radius);
}

void MarkPainter::dot(const Vec& point, double radius) {
  if (!stage_.projection.shows(point)) return;
  const Vec placed = stage_.projection.place(point);
  const bool hidden = depth_.hides(placed);
  if (look_.cross) {
    painter_.setPen(QPen(faded(look_.colour, hidden), look_.width, Qt::SolidLine, Qt::FlatCap));
    for (const QPointF arm : {QPointF(radius, 0), QPointF(0, radius)})
      painter_.drawLine(pixelOf(placed) - arm, pixelOf(placed) + arm);
  } else {
    disc(pixelOf(placed), radius, faded(look_.colour, hidden), faded(stage_.style.theme->paper, hidden), radius / 5);
  }
  placer_.avoid(pixelOf(placed), radius);
}

/// What can be dragged is a ring, and nothing else is.
void MarkPainter::ring(const Vec& point) {
  if (!stage_.projection.shows(point)) return;
  const Vec placed = stage_.projection.place(point);
  const double unit = stage_.style.unit;
  const QColor colour = translucent(look_.colour, depth_.hides(placed) ? 0.55 : 1);
  const double radius = look_.radius + 3.5 * unit;
  disc(pixelOf(placed), radius, translucent(stage_.style.theme->paper, 0.75), colour, 2.2 * unit);
  disc(pixelOf(placed), 2.2 * unit, colour, {}, 0);
  placer_.avoid(pixelOf(placed), radius);
}

QColor MarkPainter::faded(const QColor& colour, bool hidden) const {
  return translucent(colour, hidden ? look_.hiddenOpacity : 1);
}

}  // namespace crease
