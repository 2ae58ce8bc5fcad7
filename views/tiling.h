#pragma once

#include <QRectF>
#include <optional>
#include <span>
#include <vector>

// Sharing a rectangle among panels.
namespace crease {

struct Tile {
  QRectF* place = nullptr;
  double weight = 1;  ///< Its share of a column.
  bool low = false;   ///< It does well in a low, wide strip.
  double height = 0;  ///< If it has a height of its own, that counts in place of its weight.
};

/// The part between those fractions of the width and the height.
QRectF partOf(const QRectF& area, double left, double top, double right, double bottom);

/// Tiles of equal standing, one above the other as long as they can be read.
void tileEvenly(const QRectF& area, std::span<const Tile> tiles);

/// Places the tiles beside or under a main panel, and returns the room that is left for that. The `listing` heads the
/// last column. With `stacked` the main room is to be split, so nothing else goes in its column.
QRectF tileAround(const QRectF& area, std::vector<Tile> tiles, const std::optional<Tile>& listing, bool stacked);

}  // namespace crease
