#pragma once

#include "engine/basics/marks.h"
#include "views/projection.h"

namespace crease {

/// Lines in pixels: clipped, thinned to what the eye can tell apart, and cut where they pass behind the surface.
struct Tracing {
  struct Stretch {
    QPointF from;
    QPointF to;
    double begin = 0;  ///< On the timeline.
    double end = 0;
    bool hidden = false;
  };
  struct Stop {
    QPointF at;
    double time = 0;
    bool hidden = false;
  };

  std::vector<Stretch> stretches;
  std::vector<Stop> stops;
  bool thinned = false;  ///< It is rough, and stands for thousands of stretches.
};

/// A `rough` tracing cuts corners by up to a pixel or two.
Tracing trace(const Curves& curves, const Projection& projection, const DepthMap& depth, bool rough = false);

/// Stops nearer than `spacing` to the one before are left out.
Tracing trace(const Track& track, const Projection& projection, const DepthMap& depth, double spacing);

/// The stops of a track joined by arcs, which tell steps apart where they would lie on one curve. An arc is at most
/// `highest` pixels high.
Track hopsOf(const Track& track, const Projection& projection, double highest);

/// Where the track is at that position of the timeline. It must have a point.
Vec headOf(const Track& track, double position);

}  // namespace crease
