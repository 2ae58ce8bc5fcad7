#pragma once

#include <QPainter>
#include <map>

#include "views/labels.h"
#include "views/shading.h"
#include "views/stage.h"
#include "views/tracing.h"

namespace crease {

/// A layer with what has been worked out from it for one stage, so that playback need not do it again.
struct TracedLayer {
  Layer layer;
  Layer source;  ///< What it was adapted from.
  std::map<const Mark*, Tracing> tracings;
  std::map<const Mark*, Track> hops;
  std::map<const Mark*, Shade> shades;
  std::map<const Mark*, QImage> images;
  std::map<const Mark*, Stipple> stipples;
};

/// Paints the marks of any panel, by their shape and role.
class MarkPainter {
 public:
  MarkPainter(QPainter& painter, const Stage& stage, const DepthMap& depth, Playhead playhead);

  /// Paints the layers in order, but areas under all else, and handles and then labels above.
  void paint(std::span<TracedLayer> layers);

 private:
  void paintPass(std::span<TracedLayer> layers, bool areas);
  void finish();

  void draw(const Dots& dots);
  void draw(const Curves& curves);
  void draw(const Track& whole);
  void draw(const Swarm& swarm);
  void draw(const Arrow& arrow);
  void draw(const ConvexSet& set);
  void draw(const Region& region);
  void draw(const Raster& raster);
  void draw(const Label& /*label*/) { labels_.push_back(mark_); }
  void draw(const Handle& /*handle*/) { handles_.push_back(mark_); }
  /// The panels and the board draw the rest.
  void draw(const auto& /*other*/) {}

  void takeUp(const Mark& mark);
  void stroke(const Tracing& tracing, double until, bool cased);
  void strokePart(const Tracing& tracing, double until, bool hidden, QPen pen);
  void disc(QPointF centre, double radius, const QColor& fill, const QColor& rim, double rimWidth);
  void dot(const Vec& point, double radius, Glyph glyph = Glyph::Disc);
  /// One of very many points. It goes into the stipple, if there is one.
  void speck(const Vec& point, double radius, QRgb colour, Stipple* stipple);
  void ring(const Vec& point);
  /// An arrowhead where a run that is now out of view was last seen.
  void pointOut(const Tracing& tracing, double time);
  void arrowhead(QPointF tip, QPointF along, const QColor& colour);
  [[nodiscard]] QColor faded(const QColor& colour, bool hidden) const;

  QPainter& painter_;
  const Stage& stage_;
  const DepthMap& depth_;
  Playhead playhead_;
  LabelPlacer placer_;
  std::vector<const Mark*> labels_;
  std::vector<const Mark*> handles_;

  // Of the mark in hand.
  const Mark* mark_ = nullptr;
  const Projection* projection_ = nullptr;
  TracedLayer* traced_ = nullptr;
  Look look_;
};

}  // namespace crease
