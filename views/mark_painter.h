#pragma once

#include <QPainter>
#include <map>

#include "views/labels.h"
#include "views/style.h"
#include "views/tracing.h"

namespace crease {

/// Where marks are drawn.
struct Stage {
  Space space = onMap;
  QRectF plot;  ///< Labels stay inside it.
  Projection projection;
  Style style;
  Range heights;
  bool operator==(const Stage&) const = default;
};

/// A layer with its lines traced for one stage, so that playback need not trace them again.
struct TracedLayer {
  Layer layer;
  std::map<const Mark*, Tracing> tracings;
};

/// Paints the marks of any panel, by their shape and role.
class MarkPainter {
 public:
  MarkPainter(QPainter& painter, const Stage& stage, const DepthMap& depth, double position);

  void paint(TracedLayer& traced);
  /// Paints what belongs above every layer: handles, then labels.
  void finish();

 private:
  void draw(const Dots& dots);
  void draw(const Curves& curves);
  void draw(const Track& track);
  void draw(const Arrow& arrow);
  void draw(const ConvexSet& set);
  void draw(const Raster& raster);
  void draw(const Label& label) { labels_.emplace_back(&label, look_); }
  void draw(const Handle& handle) { handles_.emplace_back(&handle, look_); }
  void draw(const Swarm&) {}
  void draw(const Region&) {}
  void draw(const Plot&) {}
  void draw(const Listing&) {}
  // Panels draw these themselves.
  void draw(const Mesh& /*mesh*/) {}
  void draw(const Caption& /*caption*/) {}

  void stroke(const Tracing& tracing, double until, bool cased);
  void strokePart(const Tracing& tracing, double until, bool hidden, const QPen& pen);
  void disc(QPointF centre, double radius, const QColor& fill, const QColor& rim, double rimWidth);
  void dot(const Vec& point, double radius);
  void ring(const Vec& point);
  [[nodiscard]] QColor faded(const QColor& colour, bool hidden) const;

  QPainter& painter_;
  const Stage& stage_;
  const DepthMap& depth_;
  double position_;
  LabelPlacer placer_;
  std::vector<std::pair<const Label*, Look>> labels_;
  std::vector<std::pair<const Handle*, Look>> handles_;

  // Of the mark in hand.
  const Mark* mark_ = nullptr;
  TracedLayer* traced_ = nullptr;
  Look look_;
};

}  // namespace crease
