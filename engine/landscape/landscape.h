#pragma once

#include <memory>

#include "engine/landscape/surface.h"

namespace crease {

/// A function of two variables over a box, as it will be drawn.
struct Landscape {
  std::shared_ptr<const Objective> objective;
  Frame frame;
  Surface surface;
  Raster raster;
  bool complete = true;  ///< The surface is true to half a pixel.
  double error = 0;      ///< If not, the worst that was seen, in pixels.

  /// In a picture that is about to be replaced, the eye can tell nothing of an error this small.
  [[nodiscard]] bool needsWarning(bool quick) const { return !complete && (!quick || error > 2); }
};

/// `across` and `up` are the pixels that the box and the range of heights take.
Landscape survey(std::shared_ptr<const Objective> objective, const Box& box, double across, double up, Budget& budget);
Landscape survey(std::shared_ptr<const Objective> objective, const Frame& frame, Budget& budget);

/// The nearest junction or else point of a kink within `reach` of a point, or else the point itself. The result has as
/// few digits as it can, and is on its kinks by the engine's own test.
Vec snapToKinks(const Landscape& landscape, const Vec& point, const Vec& reach);

}  // namespace crease
