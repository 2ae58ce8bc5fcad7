#include "views/tiling.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace crease {
namespace {

void fillColumn(QRectF area, std::span<const Tile> tiles) {
  if (tiles.size() > 1 && tiles.front().height > 0) {
    const double most = tiles.size() > 2 ? 0.45 : 0.62;
    const double share = std::min(tiles.front().height / area.height(), most);
    *tiles.front().place = partOf(area, 0, 0, 1, share);
    area = partOf(area, 0, share, 1, 1);
    tiles = tiles.subspan(1);
  }
  double total = 0;
  for (const Tile& tile : tiles) total += tile.weight;
  double used = 0;
  for (const Tile& tile : tiles) {
    *tile.place = partOf(area, 0, used / total, 1, (used + tile.weight) / total);
    used += tile.weight;
  }
}

/// Column by column. If they cannot all be equally long, the first ones are shorter.
void fillColumns(const QRectF& area, std::span<const Tile> tiles, size_t columns) {
  const double share = 1.0 / static_cast<double>(columns);
  for (size_t column = 0; column < columns; ++column) {
    const size_t count = tiles.size() / (columns - column);
    const double left = share * static_cast<double>(column);
    fillColumn(partOf(area, left, 0, left + share, 1), tiles.first(count));
    tiles = tiles.subspan(count);
  }
}

bool isWide(const QRectF& area) { return area.width() > 1.3 * area.height(); }

/// Takes out the last tiles that suit a strip, if there are so many.
std::vector<Tile> takeLow(std::vector<Tile>& tiles, size_t count) {
  if (std::cmp_less(std::ranges::count_if(tiles, &Tile::low), count)) return {};
  std::vector<Tile> low;
  for (auto tile = tiles.end(); low.size() < count;) {
    if (!(--tile)->low) continue;
    low.insert(low.begin(), *tile);
    tile = tiles.erase(tile);
  }
  return low;
}

/// Puts the strip along the bottom, and returns the rest.
QRectF above(const QRectF& area, std::span<const Tile> strip, double share) {
  if (strip.empty()) return area;
  fillColumns(partOf(area, 0, 1 - share, 1, 1), strip, strip.size());
  return partOf(area, 0, 0, 1, 1 - share);
}

/// Two columns of two tiles. The first tile is the map, so it gets the wider column, and a low tile under it.
void favourFirst(const QRectF& area, std::vector<Tile> tiles) {
  const bool listed = tiles[2].height > 0;
  if (const auto low = std::ranges::find_if(tiles, &Tile::low); !listed && low != tiles.end())
    std::rotate(tiles.begin() + 1, low, low + 1);
  tiles[0].weight = 1.5;
  const double share = listed ? 0.52 : 0.55;
  fillColumn(partOf(area, 0, 0, share, 1), std::span(tiles).first(2));
  fillColumn(partOf(area, share, 0, 1, 1), std::span(tiles).last(2));
}

/// How many of so many tiles had better go in a strip.
size_t stripFor(const QRectF& area, size_t tiles, bool listed) {
  // Three columns need the width of a whole slide.
  if (tiles == 4) return !listed && isWide(area) && area.width() < 2 * area.height() ? 2 : 0;
  if (tiles == 6 || tiles == 8) return 2;
  return tiles < 8 ? tiles % 2 : 0;
}

size_t columnsFor(size_t tiles, size_t rows) {
  return std::min((tiles + rows - 1) / rows, static_cast<size_t>(std::ceil(std::sqrt(tiles))));
}

}  // namespace

QRectF partOf(const QRectF& area, double left, double top, double right, double bottom) {
  return {area.left() + left * area.width(), area.top() + top * area.height(), (right - left) * area.width(),
          (bottom - top) * area.height()};
}

void tileEvenly(const QRectF& area, std::span<const Tile> tiles) {
  fillColumns(area, tiles, columnsFor(tiles.size(), isWide(area) ? 3 : 4));
}

QRectF tileAround(const QRectF& area, std::vector<Tile> tiles, const std::optional<Tile>& listing, bool stacked) {
  const size_t count = tiles.size() + (listing ? 1 : 0);
  if (count == 0) return area;
  const bool wide = isWide(area);
  const std::vector<Tile> strip = takeLow(tiles, stacked ? 0 : stripFor(area, count, listing.has_value()));
  const size_t rest = count - strip.size();
  if (rest == 0) return above(area, strip, 0.34);
  size_t columns = rest <= 2 || (stacked && rest == 3 && (!listing || listing->height < 0.45 * area.height()))
                       ? 1
                       : std::max<size_t>(columnsFor(rest, 3), 2);
  if (!wide) columns = rest <= 3 ? rest : columnsFor(rest, 2);
  if (listing) tiles.insert(tiles.begin() + static_cast<ptrdiff_t>(rest - (rest + columns - 1) / columns), *listing);

  if (!wide) {
    const QRectF upper = above(area, strip, 0.22);
    const double share = rest > columns ? 0.42 : stacked ? 0.68 : 0.55;
    fillColumns(partOf(upper, 0, share, 1, 1), tiles, columns);
    return partOf(upper, 0, 0, 1, share);
  }
  const double alone = stacked || rest == 1 ? 0.66 : 0.62;
  const bool four = !stacked && rest == 4;
  const double share = columns == 1 ? alone : four ? 0.39 : columns == 2 ? 0.43 : 0.34;
  const QRectF side = partOf(area, share, 0, 1, 1);
  four ? favourFirst(side, tiles) : fillColumns(side, tiles, columns);
  return above(partOf(area, 0, 0, share, 1), strip, strip.size() > 1 ? 0.36 : 0.29);
}

}  // namespace crease
