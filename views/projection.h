#pragma once

#include <QRectF>
#include <array>
#include <optional>
#include <vector>

#include "engine/basics/geometry.h"

namespace crease {

inline QPointF pixelOf(const Vec& placed) { return {placed.x(), placed.y()}; }

inline double lengthOf(QPointF offset) { return std::hypot(offset.x(), offset.y()); }

/// The part of a segment that is left after clipping, and how far along the whole its ends lie.
struct Clipped {
  Vec from;
  Vec to;
  double begin = 0;
  double end = 1;
};

/// A parallel projection of a box. A *placed* point is (x, y) in logical pixels and its nearness to the eye.
struct Projection {
  Box bounds;                  ///< What can be seen.
  Vec origin = Vec::Zero();    ///< Where the centre of `bounds` is placed.
  Mat axes = Mat::Identity();  ///< Column i leads from there to the middle of the upper face of axis i.
  bool flat = true;            ///< Only the coordinates `across` and `up` count.
  int across = 0;
  int up = 1;
  std::array<bool, 3> logarithmic{};  ///< Along these axes `bounds` holds logarithms to base ten.
  bool operator==(const Projection&) const = default;

  /// Fills `plot` with two sides of `box`. `unplace` gives points in the middle of its third side.
  static Projection onto(const QRectF& plot, Box box, int across = 0, int up = 1);

  /// The point as `bounds` measures it. On a logarithmic axis zero is far below any number, and less is NaN.
  [[nodiscard]] Vec measured(Vec point) const;
  /// The point's coordinates in the cube from -1 to 1 that stands for `bounds`.
  [[nodiscard]] Vec inCube(const Vec& point) const;
  [[nodiscard]] Vec place(const Vec& point) const { return origin + axes * inCube(point); }
  [[nodiscard]] QPointF pixel(const Vec& point) const { return pixelOf(place(point)); }
  [[nodiscard]] Vec unplace(const Vec& placed) const;
  [[nodiscard]] bool shows(const Vec& point) const;
  /// The visible part of a segment, placed. The ends may be very far off, or not finite.
  [[nodiscard]] std::optional<Clipped> clip(const Vec& from, const Vec& to) const;
  /// The visible part of a polygon, placed. It is empty if a vertex is not finite.
  [[nodiscard]] std::vector<Vec> clip(const std::vector<Vec>& polygon) const;
};

/// How near the surface is at each sample of a rectangle. It is empty in a flat view.
struct DepthMap {
  QRectF area;
  QSize size{0, 0};
  std::vector<float> nearness;  ///< Row by row from the top. Minus infinity where there is no surface.
  double bias = 0;              ///< What lies less than this behind the surface counts as on it.

  [[nodiscard]] double at(QPointF pixel) const;
  [[nodiscard]] bool hides(const Vec& placed) const;
};

}  // namespace crease
