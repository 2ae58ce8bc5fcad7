#include "views/mark_painter.h"

namespace crease {
namespace {

/// Beyond so many stretches, lines are hairlines: wide ones would blot the picture, and take far longer.
constexpr size_t crowd = 3000;
/// The share of a plot that one family of curves may cover.
constexpr double mostInk = 0.15;
/// The same for kinks, which are dark, and would bury the runs.
constexpr double mostKinkInk = 0.03;
/// QPainter's time for a wide polyline grows with the square of its length.
constexpr int chunk = 24;

QPen roundPen(const QColor& colour, double width) {
  return {colour, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin};
}

QPen dashed(QPen pen, double dash) {
  if (dash <= 0 || pen.widthF() <= 0) return pen;
  pen.setCapStyle(Qt::FlatCap);
  pen.setDashPattern({dash / pen.widthF(), 0.75 * dash / pen.widthF()});
  return pen;
}

/// The look of kinks that can afford only that share of their ink: thinner, and then lighter.
Look amongMany(Look look, double share, double unit) {
  if (share >= 1) return look;
  const double thinning = std::max(share, 0.6);
  // A thin line has no room for a core, so ridges are dashed.
  if (look.hollow && share < 0.6) look = {.colour = look.colour, .width = 1.7 * unit, .dash = 4 * unit};
  look.width *= thinning;
  look.colour = translucent(look.colour, std::max(share / thinning, 0.35));
  look.hiddenOpacity *= share;
  return look;
}

/// A bold tint tells of the lines themselves, so it lies over them and they are faint.
bool coversLines(const Mark& mark) { return mark.stroke == Stroke::Bold && std::holds_alternative<Raster>(mark.shape); }

template <class Value>
const Value& kept(std::map<const Mark*, Value>& store, const Mark* mark, const auto& make) {
  const auto found = store.find(mark);
  return found != store.end() ? found->second : store.emplace(mark, make()).first->second;
}

}  // namespace

MarkPainter::MarkPainter(QPainter& painter, const Stage& stage, const DepthMap& depth, Playhead playhead)
    : painter_(painter), stage_(stage), depth_(depth), playhead_(std::move(playhead)), placer_(stage.plot) {}

void MarkPainter::paint(std::span<TracedLayer> layers) {
  paintPass(layers, true);
  paintPass(layers, false);
  for (TracedLayer& traced : layers) {
    if (!traced.layer) continue;
    traced_ = &traced;
    for (const Mark& mark : *traced.layer) {
      if (!coversLines(mark) || !stage_.holds(mark) || !playhead_.shows(mark)) continue;
      takeUp(mark);
      draw(std::get<Raster>(mark.shape));
    }
  }
  finish();
}

void MarkPainter::paintPass(std::span<TracedLayer> layers, bool areas) {
  const bool tinted = (stage_.space & inDomain) != 0 && std::ranges::any_of(layers, [](const TracedLayer& traced) {
                        return traced.source && std::ranges::any_of(*traced.source, coversLines);
                      });
  for (TracedLayer& traced : layers) {
    if (!traced.layer) continue;
    traced_ = &traced;
    for (const Mark& mark : *traced.layer) {
      const bool area = std::holds_alternative<Raster>(mark.shape) || std::holds_alternative<Region>(mark.shape);
      if (area != areas || coversLines(mark) || !stage_.holds(mark) || !playhead_.shows(mark)) continue;
      takeUp(mark);
      if (tinted && std::holds_alternative<Track>(mark.shape)) look_.colour = translucent(look_.colour, 0.25);
      std::visit([this](const auto& shape) { this->draw(shape); }, mark.shape);
    }
  }
}

void MarkPainter::takeUp(const Mark& mark) {
  mark_ = &mark;
  projection_ = &stage_.projectionOf(mark);
  look_ = stage_.style.look(mark);
}

void MarkPainter::finish() {
  for (const Mark* mark : handles_) {
    takeUp(*mark);
    ring(std::get<Handle>(mark->shape).at);
  }
  for (const Mark* mark : labels_) {
    takeUp(*mark);
    const auto& label = std::get<Label>(mark->shape);
    if (!projection_->shows(label.at)) continue;
    const MathText text(label.tex, stage_.style.mathSize());
    if (const auto place = placer_.claimAround(text, projection_->pixel(label.at), 9 * stage_.style.unit)) {
      text.paint(painter_, place->topLeft(), stage_.style.lettering(*mark),
                 translucent(stage_.style.theme->paper, 0.8));
    }
  }
}

void MarkPainter::draw(const Curves& curves) {
  const Tracing& tracing =
      kept(traced_->tracings, mark_, [&] { return trace(curves, *projection_, depth_, stage_.rough); });
  // Where curves are dense they get thinner, so that the colours still show between them.
  double length = 1;
  for (const Tracing::Stretch& stretch : tracing.stretches) length += lengthOf(stretch.to - stretch.from);
  const double areaPerLength = stage_.plot.width() * stage_.plot.height() / length;
  // A surface covers only a part of its panel.
  const double kinkInk = (projection_->flat ? 1 : 0.25) * mostKinkInk;
  const double unit = stage_.style.unit;
  if (mark_->role == Role::Run) look_.width *= 0.7;
  if (mark_->role == Role::Frechet && stage_.space == onPlot) look_.width *= 0.5;
  if (mark_->role == Role::Kink || mark_->role == Role::Ridge)
    look_ = amongMany(look_, kinkInk * areaPerLength / (1.7 * unit), unit);
  look_.width = std::clamp(mostInk * areaPerLength, 0.4 * look_.width, look_.width);
  stroke(tracing, 0, false);
}

void MarkPainter::draw(const Track& whole) {
  if (whole.points.empty() || whole.times.size() != whole.points.size()) return;
  const bool stepped = whole.stepped;
  const bool hops = stepped && stage_.dimension == 1 && stage_.space == onGraph && !whole.stops.empty();
  const Track& track =
      hops ? kept(traced_->hops, mark_, [&] { return hopsOf(whole, *projection_, 40 * stage_.style.unit); }) : whole;
  // A method is a thin line through dots. A flow is wide, so it still shows under one.
  const double fineness = track.stops.size() > 60 ? 0.72 : 1;
  const double size = std::min(look_.radius, 3.2 * stage_.style.unit);
  const double radius = (hops ? 1.3 : 0.85) * fineness * size;
  if (stepped)
    look_.width = std::min(look_.width, (mark_->stroke == Stroke::Bold ? 2.4 : 1.52) * fineness * stage_.style.unit);
  if (!stepped && stage_.dimension == 1 && stage_.space == onGraph) look_.width *= 1.5;
  const Tracing& tracing =
      kept(traced_->tracings, mark_, [&] { return trace(track, *projection_, depth_, 2.5 * radius); });
  const double time = playhead_.timeOn(track, mark_->index);
  if (stage_.timed) strokePart(tracing, HUGE_VAL, false, QPen(translucent(look_.colour, 0.45), 0));
  stroke(tracing, time, !stepped && !stage_.timed && mark_->role == Role::Run && mark_->stroke != Stroke::Faint);
  if (mark_->stroke == Stroke::Faint) return;
  const bool dotted = !stage_.timed || 2.5 * radius * static_cast<double>(track.stops.size()) <= stage_.plot.width();
  for (const Tracing::Stop& stop : tracing.stops) {
    if (!dotted || stop.time > time) break;
    disc(stop.at, stepped ? radius : 1.2 * size, faded(look_.colour, stop.hidden), {}, 0);
  }
  const Vec head = headOf(track, time);
  dot(head, (stepped && !hops ? 1.55 : 2.05) * size);
  if (mark_->role == Role::Run && stage_.space != onPlot && !projection_->shows(head)) pointOut(tracing, time);
}

void MarkPainter::pointOut(const Tracing& tracing, double time) {
  const Tracing::Stretch* last = nullptr;
  for (const Tracing::Stretch& stretch : tracing.stretches) {
    if (stretch.begin <= time && stretch.from != stretch.to) last = &stretch;
  }
  if (last == nullptr) return;
  const QPointF along = last->to - last->from;
  arrowhead(last->to, along * 14 * stage_.style.unit / lengthOf(along), faded(look_.colour, last->hidden));
}

void MarkPainter::arrowhead(QPointF tip, QPointF along, const QColor& colour) {
  const QPointF across(-0.4 * along.y(), 0.4 * along.x());
  painter_.setPen(Qt::NoPen);
  painter_.setBrush(colour);
  painter_.drawPolygon(QPolygonF({tip, tip - along + across, tip - 0.8 * along, tip - along - across}));
}

void MarkPainter::draw(const Arrow& arrow) {
  const std::optional<Clipped> part = projection_->clip(arrow.from, arrow.to);
  if (!part) return;
  const QLineF line(pixelOf(part->from), pixelOf(part->to));
  if (line.length() < 1) return;
  const QColor colour = faded(look_.colour, depth_.hides((part->from + part->to) / 2));
  look_.width = std::min(look_.width, 3.3 * stage_.style.unit);
  const double head =
      part->end < 1 ? 0 : std::min(5.5 * std::max(look_.width, 1.5 * stage_.style.unit), 0.6 * line.length());
  const QPointF along = (line.p2() - line.p1()) * head / line.length();
  painter_.setPen(dashed(roundPen(colour, look_.width), look_.dash));
  painter_.drawLine(line.p1(), line.p2() - 0.7 * along);
  arrowhead(line.p2(), along, colour);
  placer_.avoid(line);
}

void MarkPainter::draw(const ConvexSet& set) {
  if (stage_.ownSolids && set.vertices.size() > 3) return;
  Curves outline{{set.vertices}};
  if (set.vertices.size() > 2) {
    outline.lines[0].push_back(set.vertices.front());
    look_.width *= 0.75;
    painter_.fillPath(shadeOf({{set.vertices}}, *projection_, {}).seen, translucent(look_.colour, look_.shade));
  }
  const Tracing tracing = trace(outline, *projection_, depth_);
  stroke(tracing, 0, false);
  for (const Tracing::Stretch& stretch : tracing.stretches) placer_.avoid({stretch.from, stretch.to});
  if ((set.curved && set.vertices.size() > 1) || set.vertices.size() > 40) return;
  for (const Vec& vertex : set.vertices) dot(vertex, look_.radius * (set.vertices.size() == 1 ? 1.5 : 1));
}

void MarkPainter::draw(const Region& region) {
  const bool bands = stage_.space == onGraph && stage_.isGuest(*mark_);
  const Shade& shade = kept(traced_->shades, mark_,
                            [&] { return bands ? bandsOf(region, stage_) : shadeOf(region, *projection_, depth_); });
  const QColor colour = translucent(look_.colour, look_.shade);
  painter_.fillPath(shade.hidden, faded(colour, true));
  painter_.fillPath(shade.seen, colour);
}

void MarkPainter::draw(const Raster& raster) {
  const bool whole = !raster.values.empty() && std::ssize(raster.values) == ptrdiff_t{raster.columns} * raster.rows;
  if (!projection_->flat || !whole) return;
  painter_.save();
  painter_.setClipRect(stage_.plot, Qt::IntersectClip);
  painter_.setRenderHint(QPainter::SmoothPixmapTransform);
  painter_.drawImage(rasterPlace(raster, stage_),
                     kept(traced_->images, mark_, [&] { return rasterImage(raster, mark_->role, look_, stage_); }));
  painter_.restore();
}

void MarkPainter::stroke(const Tracing& tracing, double until, bool cased) {
  const double hairline = 1 / stage_.style.ratio;
  const bool crowded = tracing.thinned || tracing.stretches.size() > crowd;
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
  if (look_.hollow && !crowded) strokePart(tracing, until, false, roundPen(stage_.style.theme->paper, 0.45 * width));
}

void MarkPainter::strokePart(const Tracing& tracing, double until, bool hidden, QPen pen) {
  pen = dashed(pen, tracing.thinned || tracing.stretches.size() > crowd ? 0 : look_.dash);
  painter_.setPen(pen);
  QPolygonF line;
  double length = 0;
  for (const Tracing::Stretch& stretch : tracing.stretches) {
    if (stretch.begin > until) break;
    if (stretch.hidden != hidden) continue;
    if (line.empty() || line.size() >= chunk || line.back() != stretch.from) {
      painter_.drawPolyline(line);
      line = {stretch.from};
      if (pen.style() != Qt::SolidLine) {
        pen.setDashOffset(length / pen.widthF());
        painter_.setPen(pen);
      }
    }
    if (pen.style() != Qt::SolidLine) length += lengthOf(stretch.to - stretch.from);
    const double share = stretch.end <= until ? 1 : (until - stretch.begin) / (stretch.end - stretch.begin);
    line.push_back(QLineF(stretch.from, stretch.to).pointAt(share));
  }
  painter_.drawPolyline(line);
}

QColor MarkPainter::faded(const QColor& colour, bool hidden) const {
  return translucent(colour, hidden ? look_.hiddenOpacity : 1);
}

}  // namespace crease
