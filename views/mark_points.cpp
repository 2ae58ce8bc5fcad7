// The part of MarkPainter that draws points.
#include <algorithm>

#include "views/mark_painter.h"

namespace crease {
namespace {

/// Beyond so many, discs are stippled.
constexpr size_t crowd = 400;

/// Of about the weight of the unit disc.
QPolygonF outlineOf(Glyph glyph) {
  switch (glyph) {
    case Glyph::Square: return QRectF(-0.92, -0.92, 1.84, 1.84);
    case Glyph::Up: return QList<QPointF>{{0, -1.45}, {1.3, 0.85}, {-1.3, 0.85}};
    case Glyph::Down: return QList<QPointF>{{0, 1.45}, {1.3, -0.85}, {-1.3, -0.85}};
    default: return QList<QPointF>{{0, -1.35}, {1.35, 0}, {0, 1.35}, {-1.35, 0}};
  }
}

double speckRadius(size_t count, double unit) { return unit * std::clamp(90 / std::sqrt(count + 1.0), 1.4, 2.6); }

}  // namespace

void MarkPainter::draw(const Dots& dots) {
  const size_t count = dots.points.size();
  if (count <= (dots.glyph == Glyph::Disc ? crowd : 10 * crowd)) {
    for (const Vec& point : dots.points) dot(point, count > 100 ? 0.6 * look_.radius : look_.radius, dots.glyph);
    return;
  }
  const double radius = speckRadius(count, stage_.style.unit);
  if (stage_.style.vector && count < 100 * crowd) {
    for (const Vec& point : dots.points) speck(point, radius, look_.colour.rgba(), nullptr);
    return;
  }
  const auto [entry, isNew] = traced_->stipples.try_emplace(mark_, stage_.plot, stage_.style.ratio, radius);
  for (size_t index = 0; isNew && index < count; ++index)
    speck(dots.points[index], radius, look_.colour.rgba(), &entry->second);
  entry->second.paint(painter_);
}

void MarkPainter::draw(const Swarm& swarm) {
  if (swarm.frames.empty() || swarm.times.size() != swarm.frames.size()) return;
  const auto passed = std::ranges::upper_bound(swarm.times, playhead_.position()) - swarm.times.begin();
  const auto before = std::max<ptrdiff_t>(passed - 1, 0);
  const auto after = std::min(passed, std::ssize(swarm.times) - 1);
  const double span = swarm.times[after] - swarm.times[before];
  const double share = span > 0 ? (playhead_.position() - swarm.times[before]) / span : 0;

  const size_t count = std::min(swarm.frames[before].size(), swarm.frames[after].size());
  const double radius = speckRadius(count, stage_.style.unit);
  std::optional<Stipple> stipple;
  if (!stage_.style.vector) stipple.emplace(stage_.plot, stage_.style.ratio, radius);
  for (size_t index = 0; index < count; ++index) {
    Vec point = swarm.frames[before][index].cast<double>();
    if (share > 0) point += share * (swarm.frames[after][index].cast<double>() - point);
    // It is translucent, so that its density shows, and the run through it.
    const QColor colour = index < swarm.categories.size() ? stage_.style.theme->category(swarm.categories[index])
                                                          : translucent(look_.colour, 0.55);
    speck(point, radius, colour.rgba(), stipple ? &*stipple : nullptr);
  }
  if (stipple) stipple->paint(painter_);
}

void MarkPainter::speck(const Vec& point, double radius, QRgb colour, Stipple* stipple) {
  if (!projection_->shows(point)) return;
  const Vec placed = projection_->place(point);
  // Many hidden points add up, so each is fainter than a hidden line.
  if (depth_.hides(placed)) colour = translucent(QColor::fromRgba(colour), 0.3 * look_.hiddenOpacity).rgba();
  if (stipple != nullptr) {
    stipple->add(pixelOf(placed), colour);
  } else {
    disc(pixelOf(placed), radius, QColor::fromRgba(colour), {}, 0);
  }
}

void MarkPainter::disc(QPointF centre, double radius, const QColor& fill, const QColor& rim, double rimWidth) {
  painter_.setPen(rim.isValid() ? QPen(rim, rimWidth) : QPen(Qt::NoPen));
  painter_.setBrush(fill);
  painter_.drawEllipse(centre, radius, radius);
}

void MarkPainter::dot(const Vec& point, double radius, Glyph glyph) {
  if (!projection_->shows(point)) return;
  const Vec placed = projection_->place(point);
  const QPointF at = pixelOf(placed);
  const bool hidden = depth_.hides(placed);
  const QColor colour = faded(look_.colour, hidden);
  const QColor paper = faded(stage_.style.theme->paper, hidden);
  const auto cross = [&](QPointF arm, const QPen& pen) {
    painter_.setPen(pen);
    painter_.drawLine(at - arm, at + arm);
    painter_.drawLine(at - QPointF(-arm.y(), arm.x()), at + QPointF(-arm.y(), arm.x()));
  };
  if (look_.cross) {
    cross({radius, 0}, QPen(colour, look_.width, Qt::SolidLine, Qt::FlatCap));
  } else if (glyph == Glyph::Cross) {
    cross({0.9 * radius, 0.9 * radius}, QPen(paper, 0.8 * radius, Qt::SolidLine, Qt::RoundCap));
    cross({0.9 * radius, 0.9 * radius}, QPen(colour, 0.45 * radius, Qt::SolidLine, Qt::RoundCap));
  } else if (glyph == Glyph::Circle || (glyph == Glyph::Disc && look_.hollow)) {
    disc(at, radius, paper, colour, 0.4 * radius);
  } else if (glyph == Glyph::Disc) {
    // Faint dots are samples of one set, and should run together.
    disc(at, radius, colour, mark_->stroke == Stroke::Faint ? QColor() : paper, radius / 5);
  } else {
    painter_.setPen(QPen(paper, radius / 5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter_.setBrush(colour);
    painter_.drawPolygon(QTransform(radius, 0, 0, radius, at.x(), at.y()).map(outlineOf(glyph)));
  }
  placer_.avoid(at, radius);
}

/// What can be dragged is a ring around a dot, and nothing else is.
void MarkPainter::ring(const Vec& point) {
  if (!projection_->shows(point)) return;
  const Vec placed = projection_->place(point);
  const double unit = stage_.style.unit;
  const QColor colour = translucent(look_.colour, depth_.hides(placed) ? 0.55 : 1);
  const double radius = std::min(look_.radius, 4.5 * unit) + (mark_->role == Role::Data ? 1 : 3.5) * unit;
  disc(pixelOf(placed), radius, translucent(stage_.style.theme->paper, 0.75), colour, 0.29 * radius);
  disc(pixelOf(placed), 0.29 * radius, colour, {}, 0);
  placer_.avoid(pixelOf(placed), radius);
}

}  // namespace crease
